// Brings a tile of each input into shared memory. A second input with strides of its own comes item
// by item, found by what would be the items' indices, and is laid out as the first is.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_

#include "primitives/families/axes/kernel/transfer.cuh"

namespace gpuprims::internal {

// Where the second input's tile starts.
template <class Source, class T = typename Source::item>
__device__ T *second_room(const gp_axes_args &args, const Source &source, const box &at) {
  T *first = args.second_is_alike ? tile_transfer<false>{args, at}.room<T>(source.other())
                                  : reinterpret_cast<T *>(dynamic_shared() + args.in.first);
  return reinterpret_cast<T *>(bytes_of(first) + args.second_shift);
}

struct second_side {
  int count, pitch;
  uint64_t stride;

  __device__ second_side(const gp_axes_args &args, const box &at, int side)
      : count(at.extent(args, side)), pitch(args.in.pitch[side]), stride(args.side[side].index) {}
};

template <class Source, class T>
__device__ void gather_second(const gp_axes_args &args, const Source &second, const box &at,
                              T *staged) {
  constexpr int batch = 8;
  const bool has_columns = args.tile[GP_ACROSS] > 1;
  const second_side inner_axis(args, at, has_columns ? GP_ACROSS : GP_ALONG);
  const second_side outer_axis(args, at, has_columns ? GP_ALONG : GP_OUTER);
  const second_side outer(args, at, has_columns ? GP_OUTER : GP_ACROSS);
  const int lane_bits = smaller<int>(63 - __clzll(inner_axis.count), GP_AXES_THREAD_BITS);
  const int lane = static_cast<int>(threadIdx.x) & ((1 << lane_bits) - 1);
  GP_NO_UNROLL
  for (int layer = 0; layer < outer.count; ++layer, staged += outer.pitch) {
    const uint64_t first = args.second_origin + at.index + layer * outer.stride;
    int column = lane;
    int row = static_cast<int>(threadIdx.x) >> lane_bits;
    GP_NO_UNROLL
    while (row < outer_axis.count) {
      T items[batch] = {};
      int places[batch];
      int found = 0;
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        places[i] = column * inner_axis.pitch + row * outer_axis.pitch;
        const uint64_t offset = first + static_cast<uint32_t>(column) * inner_axis.stride +
                                static_cast<uint32_t>(row) * outer_axis.stride;
        if (row < outer_axis.count) items[i] = item_at(second, cursor_of(second, offset));
        found += row < outer_axis.count;
        column += 1 << lane_bits;
        if (column >= inner_axis.count) {
          column = lane;
          row += GP_AXES_THREADS >> lane_bits;
        }
      }
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (i < found) staged[places[i]] = items[i];
      }
    }
  }
}

// Returns where the first input's tile starts. The items may be read after await_tile().
template <class Source, class T = typename Source::item>
__device__ T *start_loading(const gp_axes_args &args, const Source &source, const box &at) {
  T *staged = tile_transfer<false>{args, at}.room<T>(source);
  if (args.tile[GP_ALONG] == 0) return staged;
  load_tile(args, source, at, staged);
  if constexpr (Source::is_paired) {
    if (args.second_is_alike) {
      load_tile(args, source.other(), at, second_room(args, source, at));
    } else {
      gather_second(args, source.other(), at, second_room(args, source, at));
    }
  }
  return staged;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_
