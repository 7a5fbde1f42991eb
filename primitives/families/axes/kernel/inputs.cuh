// Brings a tile of each of an operator's inputs into shared memory, or only into the L2. Every
// thread calls.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_

#include "primitives/families/axes/kernel/load.cuh"

namespace gpuprims::internal {

// Where the tiles of two inputs start.
template <class T>
struct two_tiles {
  T *lead, *follower;
};

template <class Source, class T = typename Source::item>
using staged_tiles = either<Source::is_paired, two_tiles<T>, T *>;

template <class T>
__device__ T *lead_of(T *tile) {
  return tile;
}

template <class T>
__device__ T *lead_of(const two_tiles<T> &tiles) {
  return tiles.lead;
}

// The items may be read after await_tile().
template <class Source>
__device__ staged_tiles<Source> start_loading(const gp_axes_args &args, const Source &source,
                                              const box &at) {
  if constexpr (Source::is_paired) {
    return {load_tile<array_role::kLead>(args, source.input(args.second_leads), at),
            load_tile<array_role::kFollower>(args, source.input(!args.second_leads), at)};
  } else {
    return load_tile<array_role::kLead>(args, source, at);
  }
}

// Brings a part's first tile into the L2. Finding the tile is most of the work, so the last warp
// does the whole job alone.
template <bool scans, class Source>
__device__ void prefetch_part(const gp_axes_args &args, const Source &source, uint32_t number) {
  if constexpr (Source::is_array) {
    if (threadIdx.x < GP_AXES_THREADS - kWarpSize) return;
    const part_place part(args, number, scans);
    const box at = part.tile(args, first_step(args, part.position));
    if constexpr (Source::is_paired) {
      prefetch_tile<array_role::kLead>(args, source.input(args.second_leads), at);
      prefetch_tile<array_role::kFollower>(args, source.input(!args.second_leads), at);
    } else {
      prefetch_tile<array_role::kLead>(args, source, at);
    }
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_INPUTS_CUH_
