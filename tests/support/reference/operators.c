#include "tests/support/reference/operators.h"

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
    [GPU_PROD] = {"prod", true, 1, times, 1, add_factor, product_error},
    [GPU_MIN] = {"min", .real_identity = INFINITY, .add_real = keep_lowest},
    [GPU_MAX] = {"max", .real_identity = -INFINITY, .add_real = keep_highest},
    [GPU_AND] = {"and", .integer_identity = UINT64_MAX, .combine = both},
    [GPU_OR] = {"or", .combine = any},
    [GPU_XOR] = {"xor", .combine = odd},
    [GPU_ANY] = {.name = "any"},
    [GPU_ALL] = {.name = "all"},
    [GPU_COUNT_NONZERO] = {.name = "count_nonzero"},
    [GPU_MIN_MAX] = {.name = "min_max"},
    [GPU_SUM_ABS] = {.name = "sum_abs"},
    [GPU_MAX_ABS] = {.name = "max_abs"},
    [GPU_SUM_SQUARES] = {.name = "sum_squares"},
    [GPU_NORM] = {.name = "norm"},
    [GPU_DOT] = {.name = "dot"},
    [GPU_MEAN] = {.name = "mean"},
    [GPU_VARIANCE] = {.name = "variance"},
    [GPU_STD] = {.name = "std"},
    [GPU_MEAN_VARIANCE] = {.name = "mean_variance"},
    [GPU_LOGSUMEXP] = {.name = "logsumexp"},
    [GPU_RECURRENCE] = {.name = "recurrence"},
};

static bool is_moment(gpu_op op) { return op >= GPU_MEAN && op <= GPU_MEAN_VARIANCE; }

bool takes_init(gpu_op op) { return op != GPU_MIN_MAX && op != GPU_NORM && !is_moment(op); }

static bool goes_with(gpu_primitive primitive, gpu_op op) {
  if (primitive == GPU_ARG_REDUCE) return op == GPU_MIN || op == GPU_MAX;
  if (primitive == GPU_REDUCE) return op != GPU_RECURRENCE;
  return !is_statistic(op) || op == GPU_COUNT_NONZERO || op >= GPU_LOGSUMEXP;
}

bool is_offered(gpu_primitive primitive, gpu_type in_type, gpu_type out_type, gpu_op op) {
  const type_facts in = number_types[in_type];
  const type_facts out = number_types[out_type];
  if (!goes_with(primitive, op)) return false;
  if (op == GPU_ANY || op == GPU_ALL) return out_type == GPU_U8;
  if (op == GPU_COUNT_NONZERO) return !out.precision && out.bytes >= 4;
  if (op == GPU_MIN_MAX) return in_type == out_type;
  if (is_statistic(op) && !in.precision) return is_moment(op) && out_type >= GPU_F32;
  if (in_type == out_type) return !in.precision || is_statistic(op) || number_ops[op].add_real;
  if (!is_statistic(op) && !number_ops[op].widens) return false;
  if (in.precision) return out_type == (in.bytes == 2 ? GPU_F32 : GPU_F64);
  return !out.precision && out.bytes >= 4 && out.bytes > in.bytes;
}

bool is_basic(gpu_type in_type, gpu_type out_type, gpu_op op) {
  const bool keeps_sign = number_types[in_type].is_signed == number_types[out_type].is_signed;
  return !is_statistic(op) && is_offered(GPU_REDUCE, in_type, out_type, op) &&
         (in_type == out_type || (op == GPU_SUM && keeps_sign));
}
