// Sums of floats, and products of integers, that are worked out in a wider type than their items.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_WIDE_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_WIDE_CUH_

#include "primitives/operators/built_in/statistic.cuh"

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

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_WIDE_CUH_
