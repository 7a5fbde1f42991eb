// A *folder* adds up one thread's slice of staged items, which it is given a batch at a time. A
// thread may have several folders at work at once, each on a slice of its own. A source names its
// folder, and may have one that keeps less than a whole value until the slice ends.
//
// Below, slice[number] is one of the slice's `count` items, and where(number) is that item's place.
// A slice has under 2^15 items, and its count may be negative.
#ifndef PRIMITIVES_DEVICE_FOLDER_CUH_
#define PRIMITIVES_DEVICE_FOLDER_CUH_

#include "primitives/device/platform.cuh"

namespace gpuprims::internal {

template <class Op>
using folder_of = typename Op::source_type::template folder<Op>;

template <class Op>
struct plain_folder {
  typename Op::value so_far;

  template <class Slice, class Where>
  __device__ void begin(const Op &op, const Slice &, Where) {
    so_far = op.identity();
  }

  // Adds the items from number `first` on.
  template <class Item, int count, class Where>
  __device__ void add(const Op &op, const Item (&items)[count], int first, Where where) {
    GP_UNROLL
    for (int i = 0; i < count; ++i)
      so_far = Op::source_type::fold_item(op, so_far, items[i], where(first + i));
  }

  template <class Slice, class Where>
  __device__ typename Op::value total(const Op &, const Slice &, Where) const {
    return so_far;
  }
};

// A *pack folder* adds up one thread's packs of a stream, which come from the last to the first.
template <class Op>
struct plain_pack_folder {
  typename Op::value so_far;

  __device__ explicit plain_pack_folder(const Op &op) : so_far(op.identity()) {}

  template <class Pack>
  __device__ void add(const Op &op, const Pack &items, uint64_t first) {
    so_far = Op::source_type::fold_pack(op, so_far, items, {first, first});
  }

  __device__ typename Op::value total(const Op &) const { return so_far; }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_FOLDER_CUH_
