// Moves a tile between its array and shared memory: in strips where staging.h found some, and
// otherwise item by item. Every thread calls.
#ifndef PRIMITIVES_AXES_TRANSFER_CUH_
#define PRIMITIVES_AXES_TRANSFER_CUH_

#include "primitives/axes/box.cuh"
#include "primitives/device/copy.cuh"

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
  unsigned thread = threadIdx.x;  // whose share of the strips to take

  __device__ const gp_staging &staging() const { return is_output ? args.out : args.in; }
  __device__ int64_t origin() const { return is_output ? at.out : at.in; }

  // Where its first item is in shared memory.
  template <class T, class End>
  __device__ T *room(const End &end) const {
    unsigned first = staging().first;
    if constexpr (End::is_array) {
      if (staging().joined)
        first += reinterpret_cast<uintptr_t>(end.array() + origin()) % GP_LINE_BYTES;
    }
    return reinterpret_cast<T *>(dynamic_shared() + first);
  }

  __device__ uint32_t steps_in(const gp_leg &leg) const {
    return at.ends & leg.side_bit ? leg.last_count : leg.base.count;
  }

  __device__ int strip_lanes() const { return 1 << staging().strip_lane_bits; }
  __device__ int strip_lane() const { return static_cast<int>(thread) & (strip_lanes() - 1); }

  __device__ int strip_bytes(int item_bytes) const {
    int items = 1;
    GP_UNROLL
    for (int side = 0; side < GP_SIDES; ++side)
      items += (at.extent(args, side) - 1) * staging().stretch[side];
    return items * item_bytes;
  }

  // visit(the first one's bytes in the array, in shared memory, the steps to the others) for the
  // strips of each layer that this thread has a share in. They all lie alike within a vector.
  template <class T, class Staged, class Visit>
  __device__ void for_each_layer(T *array, Staged *staged, Visit visit) const {
    constexpr int size = sizeof(T);
    const int back = (at.extent(args, GP_ALONG) - 1) * staging().back;
    const gp_leg &near = staging().legs[0];
    const gp_leg &far = staging().legs[1];
    const int at_once = 1 << staging().near_bits;
    const uint32_t own = thread >> staging().strip_lane_bits;
    const auto strip = static_cast<int>(own) & (at_once - 1);
    const steps strips = {
        (static_cast<int>(steps_in(near)) - strip + at_once - 1) >> staging().near_bits,
        near.stride * at_once * size, near.pitch * at_once * size};
    GP_NO_UNROLL
    for (uint32_t layer = own >> staging().near_bits; strips.count > 0 && layer < steps_in(far);
         layer += GP_AXES_THREADS >> staging().strip_lane_bits >> staging().near_bits) {
      visit(bytes_of(array + (origin() + back + strip * near.stride + layer * far.stride)),
            bytes_of(staged + static_cast<int>(back + strip * near.pitch + layer * far.pitch)),
            strips);
    }
  }

  // visit(in the array, in shared memory) for the aligned vectors that start within [begin, end) of
  // those strips. Lanes that go together stay within one cache line. The inner loop goes down the
  // strips, or along one that is alone.
  template <class InArray, class InShared, class Visit>
  __device__ void for_each_vector(InArray in_array, InShared in_shared, const steps &strips,
                                  int begin, int end, Visit visit) const {
    const int step = 16 * strip_lanes();
    int byte = 16 * strip_lane() - static_cast<int>(reinterpret_cast<uintptr_t>(in_array) &
                                                    (smaller<int>(step, GP_LINE_BYTES) - 1));
    steps inner = strips;
    if (strips.count == 1) {
      if (byte < begin) byte += step;
      inner = {(end - byte + step - 1) >> 4 >> staging().strip_lane_bits, step, step};
      end = smaller(end, byte + 1);
    }
    GP_NO_UNROLL
    for (; byte < end; byte += step) {
      if (byte >= begin) inner.take(in_array + byte, in_shared + byte, visit);
    }
  }

  struct cell {
    int64_t offset;
    int place;  // in shared memory
    bool exists;
  };

  __device__ cell cell_at(uint32_t number) const {
    cell found = {origin(), 0, true};
    GP_UNROLL
    for (int i = 0; i < GP_SIDES; ++i) {
      const gp_leg &leg = staging().legs[i];
      const uint32_t steps = i + 1 < GP_SIDES ? take_digit(number, leg.base) : number;
      found.offset += steps * leg.stride;
      found.place += static_cast<int>(steps) * leg.pitch;
      found.exists &= steps < steps_in(leg);
    }
    return found;
  }

  // put(offset, place in shared memory, get(the same)) for each item. Several gets come first.
  template <class T, class Get, class Put>
  __device__ void move_items(Get get, Put put) const {
    constexpr int batch = is_output ? 1 : sizeof(T) <= 4 ? 6 : sizeof(T) <= 16 ? 3 : 1;
    GP_NO_UNROLL
    for (uint32_t next = threadIdx.x; next < staging().cells; next += batch * GP_AXES_THREADS) {
      T items[batch] = {};
      cell cells[batch];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        cells[i] = cell_at(next + i * GP_AXES_THREADS);
        if (cells[i].exists) items[i] = get(cells[i].offset, cells[i].place);
      }
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (cells[i].exists) put(cells[i].offset, cells[i].place, items[i]);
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
        tile.for_each_layer(source.array(), staged, [&](auto from, auto to, const steps &strips) {
          tile.for_each_vector(from, to, strips, -15, tile.strip_bytes(sizeof(T)), copy);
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
// does it alone. Its lanes stand in for the threads whose vectors would start a cache line.
template <class Source>
__device__ void prefetch_part(const gp_axes_args &args, const Source &source, uint32_t number) {
  if constexpr (Source::is_array) {
    if (!args.in.joined || threadIdx.x < GP_AXES_THREADS - kWarpSize) return;
    const part_place part(args, number);
    const box at = part.tile(args, first_step(args, part.link));
    const unsigned line_bits = smaller<unsigned>(args.in.strip_lane_bits, GP_LEAST_STRIP_LANE_BITS);
    tile_transfer<false> tile = {args, at, lane_index() << line_bits};
    const int bytes = tile.strip_bytes(sizeof(typename Source::item));
    GP_NO_UNROLL
    for (; tile.thread < GP_AXES_THREADS; tile.thread += kWarpSize << line_bits) {
      tile.for_each_layer(source.array(), dynamic_shared(), [&](auto from, auto, steps strips) {
        tile.for_each_vector(from, 0, strips, 0, bytes,
                             [](const char *line, int) { prefetch_line(line); });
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
      // The vectors that the strips fill, and then their other bytes one by one.
      const int bytes = tile.strip_bytes(sizeof(T));
      return tile.for_each_layer(sink.array(), staged, [&](char *to, auto from, steps strips) {
        tile.for_each_vector(to, from, strips, 0, bytes - 15, [](char *vector, const char *source) {
          *reinterpret_cast<uint4 *>(vector) = staged_vector(source);
        });
        const int head = smaller<int>(-misalignment(to) % 16, bytes);
        const int body = (bytes - head) & -16;
        GP_NO_UNROLL
        for (int loose = tile.strip_lane(); loose < bytes - body; loose += tile.strip_lanes()) {
          const int byte = loose < head ? loose : loose + body;
          strips.take(to + byte, from + byte,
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

#endif  // PRIMITIVES_AXES_TRANSFER_CUH_
