// GPU_RECURRENCE.
#ifndef PRIMITIVES_OPERATORS_RECURRENCE_CUH_
#define PRIMITIVES_OPERATORS_RECURRENCE_CUH_

#include "primitives/operators/scaling.cuh"
#include "primitives/operators/statistic.cuh"

namespace gpuprims::internal {

// Steps that together take y to scale * y + shift. The scale is a product of many factors, which a
// serial loop never forms. It is kept as a fraction and an exponent, as it would otherwise overflow
// and turn a y of zero into NaN, or vanish and do that to an infinite one.
template <class A>
struct affine_steps {
  A fraction, shift;
  int32_t exponent;
};

template <class A>
inline constexpr bool is_scaled<affine_steps<A>> = true;
template <>
inline constexpr bool is_bulky<affine_steps<double>> = true;

template <class A>
struct recurrence : monoid_defaults, statistic_defaults {
  static constexpr bool commutes = false, may_skip = false, adds = true;
  using result = A;
  using value = affine_steps<A>;

  // A scale that gets this far has long since taken a serial loop's y to zero or infinity, for
  // good. So the exponent stays there, and cannot wrap.
  static constexpr int32_t kLastExponent = 1 << 29;

  static __device__ value rescaled(A fraction, A shift, int32_t exponent) {
    const auto by = scaling_of(fraction);
    return {fraction * by.factor, shift, exponent + by.exponent};
  }

  static __device__ A apply(const value &steps, A y) {
    const auto by = scaling_of(y);
    return scale_and_add(y * by.factor * steps.fraction, steps.exponent + by.exponent, steps.shift);
  }

  static __device__ value identity() { return {1, 0, 0}; }

  static __device__ value combine(const value &a, const value &b) {
    const bool has_stuck = a.exponent <= -kLastExponent / 2 || a.exponent >= kLastExponent / 2;
    const int32_t exponent = has_stuck ? a.exponent : a.exponent + b.exponent;
    return rescaled(a.fraction * b.fraction, apply(b, a.shift), clamped(exponent, kLastExponent));
  }

  // A run's outputs need only the shift, so they come from a serial loop's own arithmetic.
  static __device__ value add(const gp_source &source, const value &total,
                              const pair_of<A> &numbers) {
    const A factor = source.has_factor ? static_cast<A>(source.factor) : numbers.second;
    const auto by = scaling_of(factor);
    return rescaled(total.fraction * (factor * by.factor),
                    multiply_add(factor, total.shift, numbers.first), total.exponent + by.exponent);
  }

  static __device__ value of(const gp_source &source, const pair_of<A> &numbers) {
    return add(source, identity(), numbers);
  }

  static __device__ A finish(const gp_sink &, const value &steps) { return steps.shift; }
  static __device__ value resume(const gp_sink &, A init) { return {1, init, 0}; }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_RECURRENCE_CUH_
