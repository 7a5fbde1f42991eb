// Operators on the items of one tile, where a position of 32 bits says which is meant, and
// where(position) gives its place. An operator whose values hold an index specializes these, and so
// does less until its values leave the tile.
#ifndef PRIMITIVES_DEVICE_NEAR_CUH_
#define PRIMITIVES_DEVICE_NEAR_CUH_

#include "primitives/device/platform.cuh"

namespace gpuprims::internal {

template <class Op, class Source = typename Op::source_type>
struct near_op {
  using value = typename Op::value;
  static constexpr bool nests = Op::nests;
  const Op &op;

  __device__ value identity() const { return op.identity(); }
  __device__ value combine(const value &a, const value &b) const { return op.combine(a, b); }

  // Adds an item to a total of earlier items.
  template <class Where>
  __device__ value fold_item(const value &total, const typename Op::item &item, int position,
                             Where where) const {
    return Source::fold_item(op, total, item, where(position));
  }

  template <class Where>
  __device__ typename Op::value widen(const value &total, Where) const {
    return total;
  }
};

// The total of a run of items that can be read again. They are added in order, in batches.
template <class Op, class Source = typename Op::source_type>
struct run_total {
  const Op &op;
  typename Op::value total = op.identity();

  template <class Where>
  __device__ void add(const typename Op::item &item, int position, Where where) {
    total = Source::fold_item(op, total, item, where(position));
  }

  // Follows each batch, with the position of its first item.
  __device__ void mark(int) {}

  template <class Run, class Where>
  __device__ typename Op::value of(const Run &, Where) const {
    return total;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_NEAR_CUH_
