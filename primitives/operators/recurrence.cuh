// GPU_RECURRENCE.
#ifndef PRIMITIVES_OPERATORS_RECURRENCE_CUH_
#define PRIMITIVES_OPERATORS_RECURRENCE_CUH_

#include "primitives/operators/statistic.cuh"

namespace gpuprims::internal {

// Steps that each take y to scale * y + shift.
template <class A>
struct recurrence : monoid_defaults, statistic_defaults {
  static constexpr bool commutes = false, may_skip = false;
  using result = A;

  struct value {
    A scale, shift;
  };

  static __device__ value identity() { return {1, 0}; }

  static __device__ value combine(const value &a, const value &b) {
    return {a.scale * b.scale, multiply_add(b.scale, a.shift, b.shift)};
  }

  static __device__ value of(const gp_source &, const pair_of<A> &numbers) {
    return {numbers.second, numbers.first};
  }

  static __device__ A finish(const gp_sink &, const value &steps) { return steps.shift; }
  static __device__ value resume(const gp_sink &, A init) { return {1, init}; }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_RECURRENCE_CUH_
