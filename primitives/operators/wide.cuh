// Sums and products that are worked out in a wider type than their items.
#ifndef PRIMITIVES_OPERATORS_WIDE_CUH_
#define PRIMITIVES_OPERATORS_WIDE_CUH_

#include "primitives/operators/statistic.cuh"

namespace gpuprims::internal {

template <class Monoid>
struct as_statistic : Monoid, statistic_defaults {
  using result = typename Monoid::value;

  static __device__ result of(const gp_source &, result number) { return number; }
  static __device__ result finish(const gp_sink &, result total) { return total; }
  static __device__ result resume(const gp_sink &, result init) { return init; }
};

using wrapping_product = as_statistic<product<uint64_t>>;

// Nothing narrower than f64 converts to the marker of absence.
struct wide_sum_of_present : as_statistic<sum_of_present<double>> {
  static __device__ double finish(const gp_sink &, double total) {
    return is_absent(total) ? 0 : total;
  }
};

// It carries its exponent apart, so that only a result can overflow.
struct wide_product : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true;
  using result = double;

  struct value {
    double fraction;  // of a magnitude in [1/2, 1), unless it is 0, infinite or NaN
    int64_t exponent;
  };

  // For a number that is neither subnormal nor near overflow.
  static __device__ value normalized(double number, int64_t exponent) {
    constexpr int of_fraction = kDoubleBias - 1;
    const int excess = smaller(biased_exponent(number), 2 * of_fraction) - of_fraction;
    return {number * power_of_two(kDoubleBias - excess), exponent + excess};
  }

  static __device__ value identity() { return {0.5, 1}; }

  static __device__ value combine(const value &a, const value &b) {
    return normalized(a.fraction * b.fraction, a.exponent + b.exponent);
  }

  static __device__ value of_number(float number) { return normalized(number, 0); }

  static __device__ value of_number(double number) {
    int exponent = 0;
    const double fraction = frexp(number, &exponent);
    return {fraction, exponent};
  }

  static __device__ value add(const gp_source &, const value &total, float number) {
    return normalized(total.fraction * number, total.exponent);
  }

  static __device__ value add(const gp_source &, const value &total, double number) {
    return combine(total, of_number(number));
  }

  template <class A>
  static __device__ value of(const gp_source &, A number) {
    return of_number(number);
  }
  static __device__ value resume(const gp_sink &, double init) { return of_number(init); }

  static __device__ double finish(const gp_sink &, const value &total) {
    constexpr int64_t beyond_any = 1100;
    return ldexp(total.fraction,
                 static_cast<int>(smaller(larger(total.exponent, -beyond_any), beyond_any)));
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_WIDE_CUH_
