// GPU_LOGSUMEXP.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_LOGSUMEXP_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_LOGSUMEXP_CUH_

#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

constexpr float kLog2OfE = 1.44269504F, kLogOf2 = 0.693147181F;

// Both functions are for x <= 0, and give 0 for a result that is far too small to count.
__device__ inline float exp_of(float x) { return quick_exp2(x * kLog2OfE); }

// exp() has a branch, which keeps a thread's items from overlapping.
__device__ inline double exp_of(double x) {
  // A Chebyshev fit to exp() on half of log 2 either side of 0, good to 2^-56. As a __constant__
  // the table would save instructions here, and slow the start of every kernel in the module.
  constexpr double fit[] = {0x1.af4e554377204p-26, 0x1.28a321f9f0475p-22, 0x1.71de01fdbf9cap-19,
                            0x1.a019a60cd99d3p-16, 0x1.a01a01abf85abp-13, 0x1.6c16c17f6130bp-10,
                            0x1.11111111100bep-7,  0x1.5555555552043p-5,  0x1.5555555555557p-3,
                            0x1.0000000000005p-1};
  constexpr double rounder = 0x1.8p52;  // puts an integer in the lowest bits
  const double doublings = fma(x, 0x1.71547652b82fep+0, rounder);
  const double rest = fma(doublings - rounder, -0x1.62e42fefa39efp-1, x);
  double power = fit[0];
  GP_UNROLL
  for (unsigned i = 1; i < sizeof(fit) / sizeof(double); ++i) power = fma(power, rest, fit[i]);
  power = fma(fma(power, rest, 1.0), rest, 1.0);
  const uint64_t bits = bits_as<uint64_t>(power) + (bits_as<uint64_t>(doublings) << 52);
  const bool is_in_range = biased_exponent(x) < kDoubleBias + 9;
  return bits_as<double>(bits & -uint64_t{is_in_range});
}

__device__ inline float log_of(float x) { return quick_log2(x) * kLogOf2; }

// This function is for a sum, which is 0 or at least 1. log() has branches for other numbers too.
__device__ inline double log_of(double x) {
  // x is fraction * 2^doublings, where the fraction is within a factor of the root of 2 of one.
  const auto bits = bits_as<int64_t>(x);
  const auto doublings = static_cast<int>((bits - bits_as<int64_t>(0x1.6a09ep-1)) >> 52);
  const auto fraction = bits_as<double>(bits - int64_t{doublings} * (int64_t{1} << 52));
  // The fraction's logarithm is 2 * atanh(ratio), whose series has reached 2^-55 after ten terms.
  const double ratio = (fraction - 1) * reciprocal_of(fraction + 1);
  const double square = ratio * ratio;
  double series = 2.0 / 19;
  GP_UNROLL
  for (int power = 17; power > 0; power -= 2) series = fma(series, square, 2.0 / power);
  return bits == 0 ? -infinity<double>()
                   : fma(static_cast<double>(doublings), 0x1.62e42fefa39efp-1, ratio * series);
}

// The sum of exp(item - peak). The peak is never -infinity, as two infinities have no difference. A
// peak of +infinity or NaN is the result.
template <class A>
struct exponentials {
  A peak, sum;
};

template <>
inline constexpr bool is_bulky<exponentials<double>> = true;

template <class A>
struct logsumexp : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, is_slow = true;
  using value = exponentials<A>;
  using result = A;

  // NaN is higher than any number.
  static __device__ bool is_higher(A a, A than) { return (a > than) | is_nan(a); }

  static __device__ value identity() {
    return {bits_as<A>(bits_as<bits_of<A>>(-infinity<A>()) - 1), 0};
  }

  // The lower peak of the two may be -infinity.
  static __device__ value combine(value a, value b) {
    const A factor = exp_of(-magnitude_of(a.peak - b.peak));
    if constexpr (sizeof(A) == 4) {
      if (has_nan_min_max()) {
        return {nan_max(a.peak, b.peak),
                b.peak > a.peak ? fmaf(a.sum, factor, b.sum) : fmaf(b.sum, factor, a.sum)};
      }
    }
    const bool b_is_higher = is_higher(b.peak, a.peak);
    return {b_is_higher ? b.peak : a.peak,
            multiply_add(b_is_higher ? a.sum : b.sum, factor, b_is_higher ? b.sum : a.sum)};
  }

  static __device__ value add(const gp_source &, const value &total, A number) {
    return combine(total, {number, 1});
  }

  static __device__ value of_number(A number) {
    const bool counts = is_higher(number, -infinity<A>());
    return {counts ? number : identity().peak, counts ? A{1} : A{0}};
  }

  static __device__ value of(const gp_source &, A number) { return of_number(number); }
  static __device__ value resume(const gp_sink &, A init) { return of_number(init); }

  static __device__ A finish(const gp_sink &, const value &total) {
    const A if_finite = total.peak + log_of(total.sum);
    return total.peak < infinity<A>() ? if_finite : total.peak;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_LOGSUMEXP_CUH_
