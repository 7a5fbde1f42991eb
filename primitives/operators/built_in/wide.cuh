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

// Multiplies a few narrow integers exactly, for each 64-bit multiplication.
template <class Op>
struct integer_product_folder : plain_folder<Op> {
  template <class Item, int count, class Where>
  __device__ void add(const Op &op, const Item (&items)[count], int, Where) {
    constexpr int few = 4 / sizeof(Item);  // The product of half of them has under 32 bits.
    GP_UNROLL
    for (int first = 0; first < count; first += few) {
      int32_t halves[] = {1, 1};
      GP_UNROLL
      for (int i = first; i < smaller(first + few, count); ++i)
        halves[i % 2] *= static_cast<int32_t>(op.source.map(items[i], place{}));
      this->so_far *= int64_t{halves[0]} * halves[1];
    }
  }
};

struct wrapping_product : as_statistic<product<uint64_t>> {
  template <class Op>
  using folder = narrow_or_statistic_folder<Op, integer_product_folder<Op>>;
};

// Nothing narrower than f64 converts to the marker of absence.
struct wide_sum_of_present : as_statistic<sum_of_present<double>> {
  static __device__ double finish(const gp_sink &, double total) {
    return is_absent(total) ? 0 : total;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_WIDE_CUH_
