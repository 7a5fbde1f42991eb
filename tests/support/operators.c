#include "tests/support/operators.h"

#include <math.h>

static uint64_t plus(uint64_t a, uint64_t b) { return a + b; }
static uint64_t times(uint64_t a, uint64_t b) { return a * b; }
static uint64_t both(uint64_t a, uint64_t b) { return a & b; }
static uint64_t any(uint64_t a, uint64_t b) { return a | b; }
static uint64_t odd(uint64_t a, uint64_t b) { return a ^ b; }

static void add_term(running_total *t, long double x, int64_t index) {
  (void)index;
  const long double sum = t->real + x;
  t->lost += fabsl(t->real) >= fabsl(x) ? (t->real - sum) + x : (x - sum) + t->real;
  t->real = sum;
}

static long double sum_error(const running_total *t, double depth) { return depth * t->magnitude; }

static void add_factor(running_total *t, long double x, int64_t index) {
  (void)index;
  t->real *= x;
}

static long double product_error(const running_total *t, double depth) {
  (void)depth;
  return (long double)t->operands * fabsl(t->real);
}

static bool is_below(long double a, long double b) {
  return a == b ? signbit(a) && !signbit(b) : a < b;
}

// The first NaN beats everything.
static void challenge(running_total *t, long double x, int64_t index, bool is_better) {
  if (isnan(t->real) || !(is_better || isnan(x))) return;
  t->real = x;
  t->index = index;
}

static void keep_lowest(running_total *t, long double x, int64_t index) {
  challenge(t, x, index, is_below(x, t->real));
}

static void keep_highest(running_total *t, long double x, int64_t index) {
  challenge(t, x, index, is_below(t->real, x));
}

const op_facts number_ops[OP_COUNT] = {
    [GPU_SUM] = {"sum", true, 0, plus, 0, add_term, sum_error},
    [GPU_PROD] = {"prod", false, 1, times, 1, add_factor, product_error},
    [GPU_MIN] = {"min", .real_identity = INFINITY, .add_real = keep_lowest},
    [GPU_MAX] = {"max", .real_identity = -INFINITY, .add_real = keep_highest},
    [GPU_AND] = {"and", .integer_identity = UINT64_MAX, .combine = both},
    [GPU_OR] = {"or", .combine = any},
    [GPU_XOR] = {"xor", .combine = odd},
};

bool is_offered(gpu_type in_type, gpu_type out_type, gpu_op op) {
  const type_facts in = number_types[in_type];
  const type_facts out = number_types[out_type];
  if (in_type == out_type) return !in.precision || number_ops[op].add_real;
  if (!number_ops[op].widens) return false;
  if (in.precision) return out_type == (in.bytes == 2 ? GPU_F32 : GPU_F64);
  return !out.precision && out.is_signed == in.is_signed && out.bytes >= 4 && out.bytes > in.bytes;
}
