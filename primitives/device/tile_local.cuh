// Operators on the items of one tile. A position of 32 bits says which item is meant, and
// where(position) gives the item's place. An operator whose values hold an index specializes these
// templates, and so does less work until its values leave the tile.
#ifndef PRIMITIVES_DEVICE_TILE_LOCAL_CUH_
#define PRIMITIVES_DEVICE_TILE_LOCAL_CUH_

#include "primitives/device/platform.cuh"

namespace gpuprims::internal {

template <class Op, class Source = typename Op::source_type>
struct tile_local_op {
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

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_TILE_LOCAL_CUH_
