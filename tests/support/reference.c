#include "tests/support/reference.h"

#include <math.h>
#include <stdio.h>

#include "tests/support/oracle.h"

typedef struct {
  const shim_call *call;
  double depth;
  size_t operands;
  uint64_t integer;
  long double real, lost, magnitude;  // `lost` compensates a sum, so that it outdoes f64 by far
  int64_t index;
} total;

static _Thread_local char objection[200];

static bool is_extremum(const total *t) {
  return t->call->shape.op == GPU_MIN || t->call->shape.op == GPU_MAX;
}
static bool is_real(const total *t) {
  return number_types[t->call->shape.out_type].precision || is_extremum(t);
}

static bool beats(gpu_op op, long double challenger, long double holder) {
  if (isnan(holder) || isnan(challenger)) return !isnan(holder);
  if (challenger == holder)
    return !signbit(challenger) != !signbit(holder) && !signbit(challenger) == (op == GPU_MAX);
  return (challenger < holder) == (op == GPU_MIN);
}

static void add_real(total *t, long double x, int64_t index) {
  const gpu_op op = t->call->shape.op;
  if (t->operands == 0 || (is_extremum(t) && beats(op, x, t->real))) {
    t->real = x;
    t->index = index;
  } else if (op == GPU_PROD) {
    t->real *= x;
  } else if (op == GPU_SUM) {
    const long double sum = t->real + x;
    t->lost += fabsl(t->real) >= fabsl(x) ? (t->real - sum) + x : (x - sum) + t->real;
    t->real = sum;
  }
  t->magnitude += fabsl(x);
}

static void add_integer(total *t, uint64_t x) {
  switch (t->call->shape.op) {
    case GPU_SUM: t->integer += x; break;
    case GPU_PROD: t->integer *= x; break;
    case GPU_AND: t->integer &= x; break;
    case GPU_OR: t->integer |= x; break;
    default: t->integer ^= x; break;
  }
}

static void add_item(total *t, size_t at, size_t origin) {
  const shim_call *call = t->call;
  if (is_real(t)) {
    const long double x = number_at(call->shape.in_type, call->in, at);
    if (isnan(x) && call->options.flags & GPU_SKIP_NAN) return;
    add_real(t, x, (int64_t)(at - origin));
  } else {
    add_integer(t, integer_at(call->shape.in_type, call->in, at));
  }
  ++t->operands;
}

static long double real_identity(gpu_type type, gpu_op op) {
  if (op == GPU_SUM || op == GPU_PROD) return op == GPU_PROD;
  const type_facts facts = number_types[type];
  if (facts.precision) return op == GPU_MIN ? INFINITY : -INFINITY;
  const long double range = ldexpl(1, 8 * (int)facts.bytes - facts.is_signed);
  if (op == GPU_MIN) return range - 1;
  return facts.is_signed ? -range : 0;
}

static total start(const shim_call *call, double depth) {
  const gpu_op op = call->shape.op;
  const gpu_type type = call->shape.out_type;
  total t = {call, depth, 0, op == GPU_AND ? UINT64_MAX : op == GPU_PROD, real_identity(type, op),
             0,    0,     -1};
  if (call->options.init) {
    add_real(&t, number_at(type, call->options.init, 0), -1);
    t.integer = integer_at(type, call->options.init, 0);
    t.operands = 1;
  }
  return t;
}

static bool real_is_right(const total *t, long double got) {
  const gpu_type type = t->call->shape.out_type;
  if (isnan(t->real)) return isnan(got);
  if (is_extremum(t) || isinf(t->real) || t->magnitude == 0) return is_same_number(got, t->real);
  const long double scale = t->call->shape.op == GPU_SUM
                                ? t->depth * t->magnitude
                                : (long double)t->operands * fabsl(t->real);
  const long double bound = scale * (type == GPU_F64 ? 0x1p-53L : 0x1p-24L);
  return got >= round_to(type, t->real + t->lost - bound) &&
         got <= round_to(type, t->real + t->lost + bound);
}

static bool output_is_right(const total *t, size_t at) {
  const shim_call *call = t->call;
  const gpu_type type = call->shape.out_type;
  const long double got = number_at(type, call->out, at);
  uint64_t wrapped = 0;
  set_bits(type, &wrapped, 0, t->integer);
  const long double expected = is_real(t) ? t->real : number_at(type, &wrapped, 0);
  if (!(is_real(t) ? real_is_right(t, got) : got == expected)) {
    (void)snprintf(objection, sizeof(objection), "out[%zu] is %.20Lg, not %.20Lg", at, got,
                   expected);
    return false;
  }
  if (call->shape.primitive == GPU_ARG_REDUCE && call->out_index[at] != t->index) {
    (void)snprintf(objection, sizeof(objection), "out_index[%zu] is %lld, not %lld", at,
                   (long long)call->out_index[at], (long long)t->index);
    return false;
  }
  return true;
}

static bool reduction_is_right(total t, size_t begin, size_t end, size_t at) {
  for (size_t i = begin; i < end; ++i) add_item(&t, i, begin);
  return output_is_right(&t, at);
}

static bool scan_is_right(total t, size_t begin, size_t end) {
  const bool inclusive = t.call->shape.primitive == GPU_SCAN_INCLUSIVE;
  for (size_t step = 0; step < end - begin; ++step) {
    const size_t i = t.call->options.flags & GPU_REVERSE ? end - 1 - step : begin + step;
    if (inclusive) add_item(&t, i, begin);
    if (!output_is_right(&t, i)) return false;
    if (!inclusive) add_item(&t, i, begin);
  }
  return true;
}

static bool range_is_right(total t, size_t begin, size_t end, size_t at) {
  return is_scan(&t.call->shape) ? scan_is_right(t, begin, end)
                                 : reduction_is_right(t, begin, end, at);
}

static size_t segment_start(const gpu_call *shape, size_t segment) {
  const gpu_segments *segments = shape->segments;
  return segments->offsets ? integer_at(segments->offsets_type, segments->offsets, segment)
                           : segment * (shape->n / segments->count);
}

const char *reference_objection(const shim_call *call, double depth) {
  if (call->options.flags & GPU_EXACT) {
    const long double expected = oracle_sum(call);
    const long double got = number_at(call->shape.out_type, call->out, 0);
    (void)snprintf(objection, sizeof(objection), "the sum is %La, not %La", got, expected);
    return is_same_number(got, expected) ? NULL : objection;
  }
  const total fresh = start(call, depth);
  const gpu_call *shape = &call->shape;
  bool right = shape->segments || range_is_right(fresh, 0, shape->n, 0);
  for (size_t s = 0; right && shape->segments && s < shape->segments->count; ++s) {
    right = range_is_right(fresh, segment_start(shape, s), segment_start(shape, s + 1), s);
  }
  return right ? NULL : objection;
}
