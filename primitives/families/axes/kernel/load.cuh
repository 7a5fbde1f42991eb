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

// The items may be read after await_tile().
template <class Source, class T>
__device__ void load_tile(const gp_axes_args &args, const Source &source, const box &at,
                          T *staged) {
  if constexpr (Source::is_array) {
    const tile_transfer<false> tile = {args, at};
    const input_bounds bounds = {bytes_of(source.array() + args.lowest),
                                 bytes_of(source.array() + args.highest + 1)};
    tile.for_each_leg_of_bursts(
        source.array(), staged, [&](auto of_array, auto of_shared, const steps &bursts, int bytes) {
          const auto for_each_vector = [&](auto copy) {
            tile.for_each_vector(of_array, of_shared, bursts, -15, bytes, copy);
          };
          if (args.is_aligned || bounds.hold(of_array, bursts, bytes))
            return for_each_vector([](const char *from, char *to) { start_copy(to, from); });
          for_each_vector([&](const char *from, char *to) { bounds.start_copy_within(to, from); });
        });
  } else {
    gather_items(args, args.in.tour, at, staged,
                 [&](const gp_offsets &place) { return source.fetch(place.in); });
  }
}

__device__ inline void await_tile() {
  finish_copies();
  __syncthreads();
}

// Brings a part's first tile into the L2. Finding the tile is most of the work, so the last warp
// does the whole job alone. That warp's lanes stand in for the threads whose vectors would start a
// cache line.
template <class Source>
__device__ void prefetch_part(const gp_axes_args &args, const Source &source, uint32_t number) {
  if constexpr (Source::is_array) {
    if (threadIdx.x < GP_AXES_THREADS - kWarpSize) return;
    const part_place part(args, number);
    const box at = part.tile(args, first_step(args, part.position));
    const unsigned line_bits = smaller<unsigned>(args.in.burst_lane_bits, GP_LEAST_BURST_LANE_BITS);
    tile_transfer<false> tile = {args, at, lane_index() << line_bits};
    GP_NO_UNROLL
    for (; tile.thread < GP_AXES_THREADS; tile.thread += kWarpSize << line_bits) {
      tile.for_each_leg_of_bursts(
          source.array(), dynamic_shared(), [&](auto from, auto, steps bursts, int bytes) {
            tile.for_each_vector(from, 0, bursts, 0, bytes,
                                 [](const char *line, int) { prefetch_cache_line(line); });
          });
    }
  }
  if constexpr (Source::is_paired) {
    if (args.second_is_alike) prefetch_part(args, source.other(), number);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LOAD_CUH_
