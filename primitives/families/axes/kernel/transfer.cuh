// Moves a tile between its array and shared memory: in bursts where layout/staging.c found some,
// and otherwise item by item. Every thread calls.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_TRANSFER_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_TRANSFER_CUH_

#include "primitives/device/copy.cuh"
#include "primitives/families/axes/kernel/box.cuh"

namespace gpuprims::internal {

__device__ inline char *bytes_of(void *items) { return static_cast<char *>(items); }
__device__ inline const char *bytes_of(const void *items) {
  return static_cast<const char *>(items);
}

// Equal steps through an array and through shared memory, in bytes.
struct steps {
  int count;
  int64_t in_array;
  int in_shared;

  template <class InArray, class InShared, class Visit>
  __device__ void take(InArray from_array, InShared from_shared, Visit visit) const {
    GP_NO_UNROLL
    for (int left = count; left > 0; --left, from_array += in_array, from_shared += in_shared)
      visit(from_array, from_shared);
  }
};

// A tile of the input or of the output.
template <bool is_output>
struct tile_transfer {
  const gp_axes_args &args;
  const box &at;
  unsigned thread = threadIdx.x;  // whose share of the bursts to take

  __device__ const gp_staging &staging() const { return is_output ? args.out : args.in; }
  __device__ int64_t origin() const { return is_output ? at.out : at.in; }

  // Returns where the tile's first item is in shared memory.
  template <class T, class End>
  __device__ T *room(const End &end) const {
    unsigned first = staging().first;
    if constexpr (End::is_array) {
      if (staging().joined)
        first += reinterpret_cast<uintptr_t>(end.array() + origin()) % GP_CACHE_LINE_BYTES;
    }
    return reinterpret_cast<T *>(dynamic_shared() + first);
  }

  __device__ uint32_t steps_in(const gp_copy_axis &axis) const {
    return at.ends & axis.side_bit ? axis.last_count : axis.base.count;
  }

  __device__ int burst_lanes() const { return 1 << staging().burst_lane_bits; }
  __device__ int burst_lane() const { return static_cast<int>(thread) & (burst_lanes() - 1); }

  __device__ int burst_bytes(int item_bytes) const {
    int items = 1;
    GP_UNROLL
    for (int side = 0; side < GP_SIDES; ++side)
      items += (at.extent(args, side) - 1) * staging().stretch[side];
    return items * item_bytes;
  }

  // Calls visit(in the array, in shared memory, steps) for each layer of bursts that this thread
  // has a share in. The first two arguments are the bytes of the first burst, and `steps` leads to
  // the others. All those bursts lie alike within a vector.
  template <class T, class Staged, class Visit>
  __device__ void for_each_layer(T *array, Staged *staged, Visit visit) const {
    constexpr int size = sizeof(T);
    const int back = (at.extent(args, GP_ALONG) - 1) * staging().back;
    const gp_copy_axis &inner_axis = staging().copy_axes[0];
    const gp_copy_axis &outer_axis = staging().copy_axes[1];
    const int at_once = 1 << staging().bursts_at_once_bits;
    const uint32_t own = thread >> staging().burst_lane_bits;
    const auto burst = static_cast<int>(own) & (at_once - 1);
    const steps bursts = {(static_cast<int>(steps_in(inner_axis)) - burst + at_once - 1) >>
                              staging().bursts_at_once_bits,
                          inner_axis.stride * at_once * size, inner_axis.pitch * at_once * size};
    GP_NO_UNROLL
    for (uint32_t layer = own >> staging().bursts_at_once_bits;
         bursts.count > 0 && layer < steps_in(outer_axis);
         layer += GP_AXES_THREADS >> staging().burst_lane_bits >> staging().bursts_at_once_bits) {
      visit(bytes_of(array +
                     (origin() + back + burst * inner_axis.stride + layer * outer_axis.stride)),
            bytes_of(staged +
                     static_cast<int>(back + burst * inner_axis.pitch + layer * outer_axis.pitch)),
            bursts);
    }
  }

  // Calls visit(in the array, in shared memory) for the aligned vectors that start within [begin,
  // end) of each burst. Lanes that go together stay within one cache line. The inner loop goes from
  // burst to burst, or along a burst that is alone.
  template <class InArray, class InShared, class Visit>
  __device__ void for_each_vector(InArray in_array, InShared in_shared, const steps &bursts,
                                  int begin, int end, Visit visit) const {
    const int step = 16 * burst_lanes();
    int byte = 16 * burst_lane() - static_cast<int>(reinterpret_cast<uintptr_t>(in_array) &
                                                    (smaller<int>(step, GP_CACHE_LINE_BYTES) - 1));
    steps inner = bursts;
    if (bursts.count == 1) {
      if (byte < begin) byte += step;
      inner = {(end - byte + step - 1) >> 4 >> staging().burst_lane_bits, step, step};
      end = smaller(end, byte + 1);
    }
    GP_NO_UNROLL
    for (; byte < end; byte += step) {
      if (byte >= begin) inner.take(in_array + byte, in_shared + byte, visit);
    }
  }

  struct copy_unit {
    int64_t offset;
    int place;  // in shared memory
    bool exists;
  };

  __device__ copy_unit copy_unit_at(uint32_t number) const {
    copy_unit found = {origin(), 0, true};
    GP_UNROLL
    for (int i = 0; i < GP_SIDES; ++i) {
      const gp_copy_axis &axis = staging().copy_axes[i];
      const uint32_t steps = i + 1 < GP_SIDES ? take_digit(number, axis.base) : number;
      found.offset += steps * axis.stride;
      found.place += static_cast<int>(steps) * axis.pitch;
      found.exists &= steps < steps_in(axis);
    }
    return found;
  }

  // Calls put(offset, place in shared memory, get(offset, place)) for each item. Several gets come
  // before the first put.
  template <class T, class Get, class Put>
  __device__ void move_items(Get get, Put put) const {
    constexpr int batch = is_output ? 1 : sizeof(T) <= 4 ? 6 : sizeof(T) <= 16 ? 3 : 1;
    GP_NO_UNROLL
    for (uint32_t next = threadIdx.x; next < staging().copy_units;
         next += batch * GP_AXES_THREADS) {
      T items[batch] = {};
      copy_unit copy_units[batch];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        copy_units[i] = copy_unit_at(next + i * GP_AXES_THREADS);
        if (copy_units[i].exists) items[i] = get(copy_units[i].offset, copy_units[i].place);
      }
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (copy_units[i].exists) put(copy_units[i].offset, copy_units[i].place, items[i]);
      }
    }
  }
};

// Whether the whole of every vector that the tile touches lies within the input's addresses.
template <class T>
__device__ bool is_well_inside(const gp_axes_args &args, const box &at) {
  constexpr int margin = 14 / sizeof(T) + 1;
  const auto reach = [&](int side) {
    return static_cast<uint32_t>(at.extent(args, side) - 1) * args.side[side].in;
  };
  const int64_t along = reach(GP_ALONG);
  const int64_t outer = reach(GP_OUTER);
  const int64_t lowest = at.in + smaller<int64_t>(along, 0) + smaller<int64_t>(outer, 0);
  const int64_t highest =
      at.in + reach(GP_ACROSS) + larger<int64_t>(along, 0) + larger<int64_t>(outer, 0);
  return (lowest - margin >= args.lowest) & (highest + margin <= args.highest);
}

// Copies as much of a vector as lies within [begin, end).
__device__ inline void start_copy_within(char *to, const char *from, const char *begin,
                                         const char *end) {
  const auto first = static_cast<int>(larger<int64_t>(begin - from, 0));
  const auto last = static_cast<int>(smaller<int64_t>(end - from, 16));
  if (last - first == 16) return start_copy(to, from);
  GP_NO_UNROLL
  for (int byte = first; byte < last; ++byte) to[byte] = from[byte];
}

// The items may be read after await_tile().
template <class Source, class T>
__device__ void load_tile(const gp_axes_args &args, const Source &source, const box &at,
                          T *staged) {
  const tile_transfer<false> tile = {args, at};
  if constexpr (Source::is_array) {
    if (args.in.joined) {
      const auto for_each_vector = [&](auto copy) {
        tile.for_each_layer(source.array(), staged, [&](auto from, auto to, const steps &bursts) {
          tile.for_each_vector(from, to, bursts, -15, tile.burst_bytes(sizeof(T)), copy);
        });
      };
      if (args.is_aligned || is_well_inside<T>(args, at)) {
        for_each_vector([](const char *from, char *to) { start_copy(to, from); });
      } else {
        for_each_vector([&](const char *from, char *to) {
          start_copy_within(to, from, bytes_of(source.array() + args.lowest),
                            bytes_of(source.array() + args.highest + 1));
        });
      }
      return;
    }
  }
  tile.move_items<T>(
      [&](int64_t offset, int) { return item_at(source, cursor_of(source, offset)); },
      [&](int64_t, int place, const T &item) { staged[place] = item; });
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
    if (!args.in.joined || threadIdx.x < GP_AXES_THREADS - kWarpSize) return;
    const part_place part(args, number);
    const box at = part.tile(args, first_step(args, part.position));
    const unsigned line_bits = smaller<unsigned>(args.in.burst_lane_bits, GP_LEAST_BURST_LANE_BITS);
    tile_transfer<false> tile = {args, at, lane_index() << line_bits};
    const int bytes = tile.burst_bytes(sizeof(typename Source::item));
    GP_NO_UNROLL
    for (; tile.thread < GP_AXES_THREADS; tile.thread += kWarpSize << line_bits) {
      tile.for_each_layer(source.array(), dynamic_shared(), [&](auto from, auto, steps bursts) {
        tile.for_each_vector(from, 0, bursts, 0, bytes,
                             [](const char *line, int) { prefetch_cache_line(line); });
      });
    }
  }
  if constexpr (Source::is_paired) {
    if (args.second_is_alike) prefetch_part(args, source.other(), number);
  }
}

template <class Sink, class T>
__device__ void store_tile(const gp_axes_args &args, const Sink &sink, const box &at,
                           const T *staged) {
  const tile_transfer<true> tile = {args, at};
  if constexpr (Sink::is_array) {
    if (args.out.joined) {
      // First go the vectors that the bursts fill, and then the bursts' other bytes one by one.
      const int bytes = tile.burst_bytes(sizeof(T));
      return tile.for_each_layer(sink.array(), staged, [&](char *to, auto from, steps bursts) {
        tile.for_each_vector(to, from, bursts, 0, bytes - 15, [](char *vector, const char *source) {
          *reinterpret_cast<uint4 *>(vector) = staged_vector(source);
        });
        const int head = smaller<int>(-misalignment(to) % 16, bytes);
        const int body = (bytes - head) & -16;
        GP_NO_UNROLL
        for (int loose = tile.burst_lane(); loose < bytes - body; loose += tile.burst_lanes()) {
          const int byte = loose < head ? loose : loose + body;
          bursts.take(to + byte, from + byte,
                      [](char *one, const char *source) { *one = *source; });
        }
      });
    }
  }
  tile.move_items<T>([&](int64_t, int place) { return staged[place]; },
                     [&](int64_t offset, int, const T &output) {
                       store_output(sink, cursor_of(sink, offset), output);
                     });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_TRANSFER_CUH_
