// GPU_RECURRENCE.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_RECURRENCE_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_RECURRENCE_CUH_

#include "primitives/operators/built_in/affine_steps.cuh"
#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

template <class A>
struct recurrence : monoid_defaults, statistic_defaults {
  static constexpr bool commutes = false, may_skip = false, adds = true, may_hasten = true;
  using result = A;
  using value = affine_steps<A>;

  static __device__ value identity() { return {1, 0, 0}; }
  static __device__ value combine(const value &a, const value &b) { return compose(a, b); }

  static __device__ A factor_of(const gp_source &source, const pair_of<A> &numbers) {
    if constexpr (is_same<A, float>) {
      return source.has_factor ? source.f32_factor : numbers.second;
    } else {
      return source.has_factor ? source.factor : numbers.second;
    }
  }

  static __device__ value of(const gp_source &source, const pair_of<A> &numbers) {
    return value::rescaled(factor_of(source, numbers), numbers.first, 0);
  }

  // In haste a huge factor may overflow, as factors are raised far enough for a subnormal one to be
  // normal in the product.
  static __device__ value add(const gp_source &source, const value &total,
                              const pair_of<A> &numbers) {
    if (!source.is_hasty) return compose_extremes(total, of(source, numbers));
    constexpr int raised = exponent_field<A>::digits + 8;
    return value::rescaled(total.fraction * (factor_of(source, numbers) * two_to_the<A>(raised)),
                           step(source, total.shift, numbers), total.exponent - raised);
  }

  static __device__ bool is_spoiled(const value &total) {
    return !is_finite(total.fraction) | !is_finite(total.shift);
  }

  // A slice's outputs come from a serial loop's own arithmetic.
  static __device__ A settle(const value &before) { return applied_to_zero(before); }

  static __device__ A step(const gp_source &source, A y, const pair_of<A> &numbers) {
    return multiply_add(factor_of(source, numbers), y, numbers.first);
  }

  static __device__ A finish(const gp_sink &, A y) { return y; }
  static __device__ A finish(const gp_sink &, const value &steps) { return settle(steps); }
  static __device__ value resume(const gp_sink &, A init) { return {1, init, 0}; }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_RECURRENCE_CUH_
