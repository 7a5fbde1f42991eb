// GPU_MIN_MAX.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_EXTREMES_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_EXTREMES_CUH_

#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

// T is a float or an unsigned integer. For a signed type, the source flips each item's sign bit.
template <class T, class A = accumulator<T>>
struct extremes : monoid_defaults, statistic_defaults {
  static constexpr bool is_exact = true, resumes = false;
  static constexpr gpu_op pair_op = GPU_MIN_MAX;
  using lower = extremum<T, true>;
  using upper = extremum<T, false>;
  using result = A;

  struct value {
    A lowest, highest;
  };

  static __device__ value identity() { return {lower::identity(), upper::identity()}; }

  static __device__ value combine(const value &a, const value &b) {
    return {lower::combine(a.lowest, b.lowest), upper::combine(a.highest, b.highest)};
  }

  static __device__ A with_flip(A number, uint64_t flip) {
    return is_float<T> ? number : flip_bits(number, flip);
  }

  static __device__ value of(const gp_source &source, A number) {
    return {with_flip(number, source.flip), with_flip(number, source.flip)};
  }

  static __device__ A finish(const gp_sink &sink, const value &ends) {
    return with_flip(ends.lowest, sink.flip);
  }

  static __device__ A finish_second(const gp_sink &sink, const value &ends) {
    return with_flip(ends.highest, sink.flip);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_EXTREMES_CUH_
