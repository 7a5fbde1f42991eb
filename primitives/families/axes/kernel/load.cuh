// Brings a tile of one array into shared memory, or only into the L2. Every thread calls.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_LOAD_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_LOAD_CUH_

#include "primitives/families/axes/kernel/transfer.cuh"

namespace gpuprims::internal {

// Stages get(offsets) for each item. Several gets come before the first item is staged.
template <class T, class Get>
__device__ void gather_items(const gp_axes_args &args, const gp_tour &tour, const box &at,
                             T *staged, Get get) {
  constexpr int batch = sizeof(T) <= 8 ? 8 : sizeof(T) <= 16 ? 3 : 1;
  for_each_leg(args, tour, at, {threadIdx.x, GP_AXES_THREADS}, [&](const leg &own) {
    gp_offsets next = own.first;
    GP_NO_UNROLL
    for (int left = own.count_places(tour); left > 0; left -= batch) {
      T items[batch] = {};
      const int first = next.staged_in;
      GP_UNROLL
      for (int i = 0; i < batch; ++i, advance(next, tour.course.step)) {
        if (i < left) items[i] = get(next);
      }
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (i < left) staged[first + i * tour.course.step.staged_in] = items[i];
      }
    }
  });
}

// The bytes of an input, outside which nothing may be read.
struct input_bounds {
  const char *begin, *end;

  // Whether the bounds hold every vector that a leg's bursts touch.
  __device__ bool hold(const char *first, const steps &bursts, int bytes) const {
    const char *last = first + (bursts.count - 1) * bursts.in_array;
    return (smaller(first, last) - begin >= 15) & (end - larger(first, last) >= bytes + 15);
  }

  // Copies as much of a vector as the bounds hold.
  __device__ void start_copy_within(char *to, const char *from) const {
    const auto first = static_cast<int>(larger<int64_t>(begin - from, 0));
    const auto last = static_cast<int>(smaller<int64_t>(end - from, 16));
    if (last - first == 16) return start_copy(to, from);
    GP_NO_UNROLL
    for (int byte = first; byte < last; ++byte) to[byte] = from[byte];
  }
};

// Returns where the tile starts. Its items may be read after await_tile().
template <array_role role, class Source, class T = typename Source::item>
__device__ T *load_tile(const gp_axes_args &args, const Source &source, const box &at) {
  const tile_transfer<role> tile = {args, at};
  T *staged = tile.template room<T>(source);
  if (args.along.extent == 0) return staged;
  if constexpr (Source::is_array) {
    if (tile.has_bursts()) {
      const gp_bounds &offsets = tile.is_lead ? args.in_bounds : args.follower_bounds;
      const input_bounds bounds = {bytes_of(source.array() + offsets.lowest),
                                   bytes_of(source.array() + offsets.highest + 1)};
      tile.for_each_leg_of_bursts(
          source.array(), staged,
          [&](auto of_array, auto of_shared, const steps &bursts, int bytes) {
            const auto for_each_vector = [&](auto copy) {
              tile.for_each_vector(of_array, of_shared, bursts, -15, bytes, copy);
            };
            if (offsets.is_aligned || bounds.hold(of_array, bursts, bytes))
              return for_each_vector([](const char *from, char *to) { start_copy(to, from); });
            for_each_vector(
                [&](const char *from, char *to) { bounds.start_copy_within(to, from); });
          });
      return staged;
    }
  }
  gather_items(args, tile.staging().tour, at, staged, [&](const gp_offsets &place) {
    return item_at(source, cursor_of(source, tile.offset_of(place)));
  });
  return staged;
}

__device__ inline void await_tile() {
  finish_copies();
  __syncthreads();
}

// One warp does this. Its lanes stand in for the threads whose vectors would start a cache line.
template <array_role role, class Source>
__device__ void prefetch_tile(const gp_axes_args &args, const Source &source, const box &at) {
  tile_transfer<role> tile = {args, at};
  if (!tile.has_bursts()) return;
  const unsigned line_bits =
      smaller<unsigned>(tile.staging().burst_lane_bits, GP_LEAST_BURST_LANE_BITS);
  GP_NO_UNROLL
  for (tile.thread = lane_index() << line_bits; tile.thread < GP_AXES_THREADS;
       tile.thread += kWarpSize << line_bits) {
    tile.for_each_leg_of_bursts(
        source.array(), dynamic_shared(), [&](auto from, auto, steps bursts, int bytes) {
          tile.for_each_vector(from, 0, bursts, 0, bytes,
                               [](const char *line, int) { prefetch_cache_line(line); });
        });
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LOAD_CUH_
