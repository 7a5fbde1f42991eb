// Brings a tile of each input into shared memory. A second input with strides of its own comes item
// by item, found by what would be the items' indices, and is laid out as the first is.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_

#include "primitives/families/axes/kernel/load.cuh"

namespace gpuprims::internal {

// Where the second input's tile starts.
template <class Source, class T = typename Source::item>
__device__ T *second_room(const gp_axes_args &args, const Source &source, const box &at) {
  T *first = args.second_is_alike ? tile_transfer<false>{args, at}.room<T>(source.other())
                                  : reinterpret_cast<T *>(dynamic_shared() + args.in.first);
  return reinterpret_cast<T *>(bytes_of(first) + args.second_shift);
}

// Returns where the first input's tile starts. The items may be read after await_tile().
template <class Source, class T = typename Source::item>
__device__ T *start_loading(const gp_axes_args &args, const Source &source, const box &at) {
  T *staged = tile_transfer<false>{args, at}.room<T>(source);
  if (args.along.extent == 0) return staged;
  load_tile(args, source, at, staged);
  if constexpr (Source::is_paired) {
    if (args.second_is_alike) {
      load_tile(args, source.other(), at, second_room(args, source, at));
    } else {
      const auto second = source.other();
      gather_items(args, args.second, at, second_room(args, source, at),
                   [&](const gp_offsets &place) {
                     return item_at(second, cursor_of(second, args.second_origin + place.index));
                   });
    }
  }
  return staged;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_
