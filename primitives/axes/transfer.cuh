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

// A tile of the input or of the output.
template <bool is_output>
struct tile_transfer {
  const gp_axes_args &args;
  const box &at;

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
  __device__ int strip_lane() const { return static_cast<int>(threadIdx.x) & (strip_lanes() - 1); }

  // visit(its bytes in the array, in shared memory, how many) for each strip that this thread has a
  // share in.
  template <class T, class Staged, class Visit>
  __device__ void for_each_strip(T *array, Staged *staged, Visit visit) const {
    const int back = (at.extent(args, GP_ALONG) - 1) * staging().back;
    int items = 1;
    GP_UNROLL
    for (int side = 0; side < GP_SIDES; ++side)
      items += (at.extent(args, side) - 1) * staging().stretch[side];
    const gp_leg &near = staging().legs[0];
    const gp_leg &far = staging().legs[1];
    const uint32_t near_step = 1U << staging().near_bits;
    const uint32_t own = threadIdx.x >> staging().strip_lane_bits;
    const uint32_t near_count = steps_in(near);
    GP_NO_UNROLL
    for (uint32_t layer = own >> staging().near_bits; layer < steps_in(far);
         layer += GP_AXES_THREADS >> staging().strip_lane_bits >> staging().near_bits) {
      uint32_t strip = own & (near_step - 1);
      T *in_array = array + (origin() + back + strip * near.stride + layer * far.stride);
      Staged *in_shared = staged + static_cast<int>(back + strip * near.pitch + layer * far.pitch);
      GP_NO_UNROLL
      for (; strip < near_count; strip += near_step) {
        visit(bytes_of(in_array), bytes_of(in_shared), static_cast<int>(items * sizeof(T)));
        in_array += near_step * near.stride;
        in_shared += static_cast<int>(near_step) * near.pitch;
      }
    }
  }

  // visit(byte) for the aligned vectors that start within [begin, end) of a strip. Lanes that go
  // together stay within one cache line.
  template <class Visit>
  __device__ void for_each_vector(const char *in_array, int begin, int end, Visit visit) const {
    const int step = 16 * strip_lanes();
    const auto before = static_cast<int>(reinterpret_cast<uintptr_t>(in_array) &
                                         (smaller<int>(step, GP_LINE_BYTES) - 1));
    GP_NO_UNROLL
    for (int byte = 16 * strip_lane() - before; byte < end; byte += step) {
      if (byte >= begin) visit(byte);
    }
  }

  // Copies the vectors that a strip fills, and its other bytes one by one.
  template <class Copy>
  __device__ void copy_exactly(char *to, const char *from, int bytes, Copy copy) const {
    const char *in_array = is_output ? to : from;
    for_each_vector(in_array, 0, bytes - 15, [&](int byte) { copy(to + byte, from + byte); });
    if ((misalignment(in_array) | bytes) % 16 == 0) return;
    const int head = smaller<int>(-misalignment(in_array) % 16, bytes);
    const int body = (bytes - head) & -16;
    GP_NO_UNROLL
    for (int loose = strip_lane(); loose < bytes - body; loose += strip_lanes()) {
      const int byte = loose < head ? loose : loose + body;
      to[byte] = from[byte];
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

// Whether the whole of every vector that the tile touches lies between two of the input's items.
__device__ inline bool is_well_inside(const gp_axes_args &args, const box &at) {
  const auto reach = [&](int side) {
    return static_cast<uint32_t>(at.extent(args, side) - 1) * args.side[side].in;
  };
  const int64_t along = reach(GP_ALONG);
  const int64_t outer = reach(GP_OUTER);
  const int64_t lowest = at.in + smaller<int64_t>(along, 0) + smaller<int64_t>(outer, 0);
  const int64_t highest =
      at.in + reach(GP_ACROSS) + larger<int64_t>(along, 0) + larger<int64_t>(outer, 0);
  return (lowest >= args.lowest) & (highest <= args.highest);
}

// Returns where the tile's first item is. The items may be read after await_tile().
template <class Source, class T = typename Source::item>
__device__ T *start_loading(const gp_axes_args &args, const Source &source, const box &at) {
  const tile_transfer<false> tile = {args, at};
  T *staged = tile.room<T>(source);
  if (args.tile[GP_ALONG] == 0) return staged;
  if constexpr (Source::is_array) {
    if (args.in.joined) {
      if (args.is_aligned || is_well_inside(args, at)) {
        tile.for_each_strip(source.array(), staged, [&](const char *from, char *to, int bytes) {
          tile.for_each_vector(from, -15, bytes, [&](int i) { start_copy(to + i, from + i); });
        });
      } else {
        tile.for_each_strip(source.array(), staged, [&](const char *from, char *to, int bytes) {
          tile.copy_exactly(to, from, bytes,
                            [](void *vector, const void *source) { start_copy(vector, source); });
        });
      }
      return staged;
    }
  }
  tile.move_items<T>(
      [&](int64_t offset, int) { return item_at(source, cursor_of(source, offset)); },
      [&](int64_t, int place, const T &item) { staged[place] = item; });
  return staged;
}

__device__ inline void await_tile() {
  finish_copies();
  __syncthreads();
}

// Brings a part's first tile into the L2.
template <class Source>
__device__ void prefetch_part(const gp_axes_args &args, const Source &source, uint32_t number) {
  if constexpr (Source::is_array) {
    if (!args.in.joined) return;
    const part_place part(args, number);
    const box at = part.tile(args, part.link * args.tiles_per_part);
    const tile_transfer<false> tile = {args, at};
    tile.for_each_strip(source.array(), dynamic_shared(), [&](const char *from, char *, int bytes) {
      GP_NO_UNROLL
      for (int at_byte = GP_LINE_BYTES * tile.strip_lane(); at_byte < bytes;
           at_byte += GP_LINE_BYTES * tile.strip_lanes())
        prefetch_line(from + at_byte);
    });
  }
}

template <class Sink, class T>
__device__ void store_tile(const gp_axes_args &args, const Sink &sink, const box &at,
                           const T *staged) {
  const tile_transfer<true> tile = {args, at};
  if constexpr (Sink::is_array) {
    if (args.out.joined) {
      return tile.for_each_strip(sink.array(), staged, [&](char *to, const char *from, int bytes) {
        tile.copy_exactly(to, from, bytes, [](void *vector, const void *source) {
          *static_cast<uint4 *>(vector) = staged_vector(bytes_of(source));
        });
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
