#include "tests/support/reference/oracle.h"

#include <gmp.h>
#include <math.h>

#include "tests/support/reference/numbers.h"

enum { SCALE = 1200 };  // every double times 2^SCALE is an integer, with a whole significand

// Keeps 62 bits, setting the last if any were lost. Rounding that to a narrower float gives the
// same as rounding the true value would.
static long double round_to_odd(mpz_t value) {
  const int sign = mpz_sgn(value);
  mpz_abs(value, value);
  const size_t length = mpz_sizeinbase(value, 2);
  const size_t dropped = length > 62 ? length - 62 : 0;
  const bool inexact = mpz_scan1(value, 0) < dropped;
  mpz_fdiv_q_2exp(value, value, dropped);
  return sign * ldexpl((long double)(mpz_get_ui(value) | inexact), (int)dropped - SCALE);
}

long double oracle_sum(const shim_call *call) {
  const gpu_call *shape = &call->shape;
  mpz_t sum;
  mpz_t term;
  mpz_inits(sum, term, NULL);
  double special = 0;  // of the infinities and NaNs
  size_t operands = 0;
  size_t minus_zeros = 0;
  for (size_t i = 0; i < shape->n + (call->options.init != NULL); ++i) {
    const double x = (double)(i < shape->n ? number_at(shape->in_type, call->in, i)
                                           : number_at(shape->out_type, call->options.init, 0));
    if (i < shape->n && isnan(x) && call->options.flags & GPU_SKIP_NAN) continue;
    ++operands;
    minus_zeros += is_same_number(x, -0.0);
    if (!isfinite(x)) {
      special += x;
      continue;
    }
    int exponent = 0;
    mpz_set_d(term, ldexp(frexp(x, &exponent), 53));
    mpz_mul_2exp(term, term, exponent - 53 + SCALE);
    mpz_add(sum, sum, term);
  }
  const long double finite = round_to_odd(sum);
  mpz_clears(sum, term, NULL);
  if (special != 0) return special;
  return operands > 0 && minus_zeros == operands ? -0.0 : round_to(shape->out_type, finite);
}
