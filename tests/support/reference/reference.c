#include "tests/support/reference/reference.h"

#include <math.h>
#include <stdio.h>

#include "tests/support/reference/oracle.h"
#include "tests/support/reference/statistics.h"

typedef struct {
  const shim_call *call;
  const op_facts *op;
  double depth;
  running_total so_far;
  statistics *of_items;  // in its place, for a statistic
} total;

static _Thread_local char objection[200];

static bool is_real(const total *t) {
  return number_types[t->call->shape.out_type].precision || !t->op->combine;
}

static void add_operand(total *t, gpu_type type, const void *array, size_t at, int64_t index) {
  running_total *so_far = &t->so_far;
  if (is_real(t)) {
    const long double x = number_at(type, array, at);
    if (so_far->operands == 0) {
      so_far->real = x;
      so_far->index = index;
    } else {
      t->op->add_real(so_far, x, index);
    }
    so_far->magnitude += fabsl(x);
  } else {
    so_far->integer = t->op->combine(so_far->integer, integer_at(type, array, at));
  }
  ++so_far->operands;
}

static void add_item(total *t, size_t at, size_t origin) {
  const shim_call *call = t->call;
  if (t->of_items) {
    add_to_statistics(t->of_items, at);
    return;
  }
  if (call->options.flags & GPU_SKIP_NAN && isnan(number_at(call->shape.in_type, call->in, at)))
    return;
  add_operand(t, call->shape.in_type, call->in, at, (int64_t)(at - origin));
}

static long double within_range(gpu_type type, long double x) {
  const type_facts facts = number_types[type];
  if (facts.precision) return x;
  const long double range = ldexpl(1, 8 * (int)facts.bytes - facts.is_signed);
  return fminl(fmaxl(x, facts.is_signed ? -range : 0), range - 1);
}

static total start(const shim_call *call, double depth) {
  const op_facts *op = &number_ops[call->shape.op];
  const gpu_type type = call->shape.out_type;
  total t = {
      call,
      op,
      depth,
      {.integer = op->integer_identity, .real = within_range(type, op->real_identity), .index = -1},
      is_statistic(call->shape.op) ? new_statistics(call) : NULL};
  if (call->options.init && !t.of_items) add_operand(&t, type, call->options.init, 0, -1);
  return t;
}

static bool real_is_right(const total *t, long double got) {
  const gpu_type type = t->call->shape.out_type;
  const running_total *all = &t->so_far;
  if (isnan(all->real)) return isnan(got);
  if (!t->op->error || isinf(all->real) || all->magnitude == 0)
    return is_same_number(got, all->real);
  const long double bound = t->op->error(all, t->depth) * unit_roundoff(t->call);
  return got >= round_to(type, all->real + all->lost - bound) &&
         got <= round_to(type, all->real + all->lost + bound);
}

static bool statistic_is_right(const total *t, size_t at) {
  const gpu_type type = t->call->shape.out_type;
  const size_t values = values_in_result(t->call->shape.op);
  for (size_t i = 0; i < values; ++i) {
    const long double got = number_at(type, t->call->out, at * values + i);
    const estimate right = statistic_of(t->of_items, i, t->depth);
    if (right.error == 0 ? is_same_number(got, round_to(type, right.value))
                         : got >= round_to(type, right.value - right.error) &&
                               got <= round_to(type, right.value + right.error))
      continue;
    (void)snprintf(objection, sizeof(objection),
                   "value %zu of out[%zu] is %.20Lg, not within %Lg of %.20Lg", i, at, got,
                   right.error, right.value);
    return false;
  }
  return true;
}

static bool output_is_right(const total *t, size_t at) {
  if (t->of_items) return statistic_is_right(t, at);
  const shim_call *call = t->call;
  const gpu_type type = call->shape.out_type;
  const long double got = number_at(type, call->out, at);
  uint64_t wrapped = 0;
  set_bits(type, &wrapped, 0, t->so_far.integer);
  const long double expected = is_real(t) ? t->so_far.real : number_at(type, &wrapped, 0);
  if (!(is_real(t) ? real_is_right(t, got) : got == expected)) {
    (void)snprintf(objection, sizeof(objection), "out[%zu] is %.20Lg, not %.20Lg", at, got,
                   expected);
    return false;
  }
  if (call->shape.primitive == GPU_ARG_REDUCE && call->out_index[at] != t->so_far.index) {
    (void)snprintf(objection, sizeof(objection), "out_index[%zu] is %lld, not %lld", at,
                   (long long)call->out_index[at], (long long)t->so_far.index);
    return false;
  }
  return true;
}

// Each family judges its outputs for the items [begin, end), which are range number `at`.

static bool reduction_is_right(total t, size_t begin, size_t end, size_t at) {
  for (size_t i = begin; i < end; ++i) add_item(&t, i, begin);
  return output_is_right(&t, at);
}

static bool scan_is_right(total t, size_t begin, size_t end, size_t at) {
  (void)at;
  const bool inclusive = t.call->shape.primitive == GPU_SCAN_INCLUSIVE;
  for (size_t step = 0; step < end - begin; ++step) {
    const size_t i = t.call->options.flags & GPU_REVERSE ? end - 1 - step : begin + step;
    if (inclusive) add_item(&t, i, begin);
    if (!output_is_right(&t, i)) return false;
    if (!inclusive) add_item(&t, i, begin);
  }
  return true;
}

static bool (*const families[])(total t, size_t begin, size_t end, size_t at) = {
    [GPU_REDUCE] = reduction_is_right,
    [GPU_ARG_REDUCE] = reduction_is_right,
    [GPU_SCAN_INCLUSIVE] = scan_is_right,
    [GPU_SCAN_EXCLUSIVE] = scan_is_right,
};

static size_t range_start(const gpu_call *shape, size_t at) {
  const gpu_segments *segments = shape->segments;
  if (segments && segments->offsets)
    return integer_at(segments->offsets_type, segments->offsets, at);
  return at * (shape->n / (segments ? segments->count : 1));
}

static bool exact_sum_is_right(const shim_call *call) {
  const long double expected = oracle_sum(call);
  const long double got = number_at(call->shape.out_type, call->out, 0);
  (void)snprintf(objection, sizeof(objection), "the sum is %La, not %La", got, expected);
  return is_same_number(got, expected);
}

const char *reference_objection(const shim_call *call, double depth) {
  if (call->options.flags & GPU_EXACT) return exact_sum_is_right(call) ? NULL : objection;
  const gpu_call *shape = &call->shape;
  for (size_t at = 0; at < (shape->segments ? shape->segments->count : 1); ++at) {
    shim_call with_own_init = *call;
    if (call->options.flags & GPU_INIT_EACH)
      with_own_init.options.init =
          (const char *)call->options.init + at * number_types[shape->out_type].bytes;
    const total fresh = start(&with_own_init, depth);
    const bool is_right =
        families[shape->primitive](fresh, range_start(shape, at), range_start(shape, at + 1), at);
    free_statistics(fresh.of_items);
    if (!is_right) return objection;
  }
  return NULL;
}
