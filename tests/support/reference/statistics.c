#include "tests/support/reference/statistics.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>

// The first holds any sum of products of doubles exactly.
enum { EXACT_BITS = 4400, RECURRENCE_BITS = 256 };

static const long double wide_roundoff = 0x1p-53L;

struct statistics {
  const shim_call *call;
  size_t count;
  long double found;  // items that are not zero, or for GPU_ALL that are
  long double lowest, highest;
  mpf_t sum, squares, x, y;  // of the terms; the last two are spare
  long double rough;         // the same sum, which also knows infinities and NaN
  long double magnitude;     // of the terms, as they count by now
  long double drift;         // likewise, times the steps that each has been through
  long double lost;          // by rounding `rough`, where that is a sum of exp(item - highest)
};

static long double rounded(const mpf_t number) {
  mpf_t rest;
  long exponent = 0;
  long double value = 0;
  mpf_init2(rest, mpf_get_prec(number));
  const double high = mpf_get_d_2exp(&exponent, number);
  mpf_set_d(rest, high);
  (exponent < 0 ? mpf_div_2exp : mpf_mul_2exp)(rest, rest, labs(exponent));
  mpf_sub(rest, number, rest);
  value = ldexpl(high, (int)exponent);
  const double low = mpf_get_d_2exp(&exponent, rest);
  mpf_clear(rest);
  return value + ldexpl(low, (int)exponent);
}

static void set(mpf_t to, long double x) { mpf_set_d(to, isfinite(x) ? (double)x : 0); }

static void add_product(statistics *s, long double x, long double y) {
  s->rough += x * y;
  s->magnitude += fabsl(x * y);
  set(s->x, x);
  set(s->y, y);
  mpf_mul(s->y, s->x, s->y);
  mpf_add(s->sum, s->sum, s->y);
}

static void add_moments(statistics *s, long double x) {
  add_product(s, (double)x, 1);
  mpf_mul(s->x, s->x, s->x);
  mpf_add(s->squares, s->squares, s->x);
}

static void add_step(statistics *s, long double x, long double scale) {
  s->rough *= scale;
  s->drift = fabsl(scale) * (s->drift + s->magnitude);
  s->magnitude *= fabsl(scale);
  set(s->y, scale);
  mpf_mul(s->sum, s->sum, s->y);
  add_product(s, x, 1);
}

static void widen_range(statistics *s, long double x) {
  if (isnan(x) || x < s->lowest || (x == s->lowest && signbit(x))) s->lowest = x;
  if (isnan(x) || x > s->highest || (x == s->highest && !signbit(x))) s->highest = x;
}

static void add_exponential(statistics *s, long double x) {
  const long double before = s->highest;
  widen_range(s, x);
  if (!isfinite(s->highest)) return;
  const long double rescale = expl(before - s->highest);
  const long double earlier = s->rough * rescale;
  const long double term = expl(x - s->highest);
  s->rough = earlier + term;
  s->lost = s->lost * rescale + ((fmaxl(earlier, term) - s->rough) + fminl(earlier, term));
}

void add_to_statistics(statistics *s, size_t at) {
  const shim_call *call = s->call;
  const gpu_op op = call->shape.op;
  const long double x = number_at(call->shape.in_type, call->in, at);
  const long double y =
      takes_second(op) ? number_at(call->shape.in_type, call->options.second, at) : 0;
  if (call->options.flags & GPU_SKIP_NAN && (isnan(x) || isnan(y))) return;
  ++s->count;
  switch (op) {
    case GPU_ANY:
    case GPU_ALL:
    case GPU_COUNT_NONZERO: s->found += (x != 0) != (op == GPU_ALL); break;
    case GPU_MIN_MAX: widen_range(s, x); break;
    case GPU_MAX_ABS: widen_range(s, fabsl(x)); break;
    case GPU_SUM_ABS: add_product(s, fabsl(x), 1); break;
    case GPU_SUM_SQUARES:
    case GPU_NORM: add_product(s, x, x); break;
    case GPU_DOT: add_product(s, x, y); break;
    case GPU_LOGSUMEXP: add_exponential(s, x); break;
    case GPU_RECURRENCE: add_step(s, x, y); break;
    default: add_moments(s, x);
  }
}

statistics *new_statistics(const shim_call *call) {
  statistics *s = malloc(sizeof(*s));
  if (!s) abort();
  const type_facts in = number_types[call->shape.in_type];
  const bool has_ends = call->shape.op == GPU_MIN_MAX && !in.precision;
  const long double range = has_ends ? ldexpl(1, 8 * (int)in.bytes - in.is_signed) : INFINITY;
  *s = (statistics){.call = call, .lowest = range - 1, .highest = in.is_signed ? -range : 0};
  mpf_init2(s->sum, call->shape.op == GPU_RECURRENCE ? RECURRENCE_BITS : EXACT_BITS);
  mpf_init2(s->squares, EXACT_BITS);
  mpf_init2(s->x, RECURRENCE_BITS);
  mpf_init2(s->y, RECURRENCE_BITS);
  if (!call->options.init) return s;

  const long double init = number_at(call->shape.out_type, call->options.init, 0);
  s->found = call->shape.op == GPU_ALL ? init == 0 : init;
  if (call->shape.op == GPU_LOGSUMEXP) {
    add_exponential(s, init);
  } else {
    widen_range(s, init);
    add_product(s, init, 1);
  }
  return s;
}

void free_statistics(statistics *s) {
  if (s) mpf_clears(s->sum, s->squares, s->x, s->y, NULL);
  free(s);
}

static estimate exactly(long double value) { return (estimate){value, 0}; }

// Terms that underflow lose up to the least double each.
static estimate sum_of(const statistics *s, long double error) {
  if (!isfinite(s->rough)) return exactly(s->rough);
  return (estimate){rounded(s->sum), error + (s->magnitude > 0 ? s->count * 0x1p-1074L : 0)};
}

// count * squares - sum^2, over count.
static long double squares_about_mean(const statistics *s) {
  mpf_t first;
  mpf_t second;
  mpf_init2(first, EXACT_BITS);
  mpf_init2(second, EXACT_BITS);
  mpf_mul_ui(first, s->squares, s->count);
  mpf_mul(second, s->sum, s->sum);
  mpf_sub(first, first, second);
  const long double difference = rounded(first);
  mpf_clears(first, second, NULL);
  return difference / s->count;
}

static estimate moment_of(const statistics *s, gpu_op op, double depth) {
  const long double relative = 4 * depth * depth * wide_roundoff;
  const size_t lost_freedom = op != GPU_MEAN && s->call->options.flags & GPU_SAMPLE;
  if (s->count <= lost_freedom) return exactly(NAN);
  if (!isfinite(s->rough)) return exactly(op == GPU_MEAN ? s->rough : NAN);
  const long double variance = squares_about_mean(s) / (s->count - lost_freedom);
  if (op == GPU_VARIANCE) return (estimate){variance, relative * variance};
  if (op == GPU_STD) return (estimate){sqrtl(variance), relative * sqrtl(variance)};
  const long double mean = rounded(s->sum) / s->count;
  const long double as_moment = 2 * wide_roundoff * fabsl(mean) + relative * sqrtl(variance);
  return (estimate){mean,
                    fmaxl(as_moment, depth * wide_roundoff * s->magnitude / s->count) + 0x1p-1075L};
}

estimate statistic_of(const statistics *s, size_t which, double depth) {
  const gpu_op op = s->call->shape.op;
  const long double u = unit_roundoff(s->call);
  switch (op) {
    case GPU_ANY: return exactly(s->found > 0);
    case GPU_ALL: return exactly(s->found == 0);
    case GPU_COUNT_NONZERO: return exactly(s->found);
    case GPU_MIN_MAX: return exactly(which ? s->highest : s->lowest);
    case GPU_MAX_ABS: return exactly(s->highest == -INFINITY ? 0 : s->highest);
    case GPU_SUM_ABS:
    case GPU_SUM_SQUARES:
    case GPU_DOT: return sum_of(s, depth * wide_roundoff * s->magnitude);
    case GPU_NORM: {
      const long double norm = sqrtl(sum_of(s, 0).value);
      return (estimate){norm, isfinite(norm) ? depth * wide_roundoff * norm : 0};
    }
    case GPU_LOGSUMEXP: {
      if (!isfinite(s->highest)) return exactly(s->highest);
      const long double result = s->highest + logl(s->rough + s->lost);
      return (estimate){result, (8 * depth + fabsl(result)) * u};
    }
    case GPU_RECURRENCE: return sum_of(s, (depth * s->magnitude + s->drift) * u + 0x1p-2000L);
    case GPU_MEAN_VARIANCE: return moment_of(s, which ? GPU_VARIANCE : GPU_MEAN, depth);
    default: return moment_of(s, op, depth);
  }
}
