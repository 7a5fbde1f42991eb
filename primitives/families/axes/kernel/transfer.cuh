// Finds the bursts of a tile, in its array and in shared memory, and stores a tile of outputs. A
// tile moves in bursts where layout/staging.c asks for them, and otherwise item by item. Every
// thread calls.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_TRANSFER_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_TRANSFER_CUH_

#include "primitives/device/copy.cuh"
#include "primitives/families/axes/kernel/slice.cuh"
#include "primitives/families/axes/kernel/tour.cuh"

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

enum class array_role { kLead, kFollower, kOutput };

// A tile of one of the call's arrays.
template <array_role role>
struct tile_transfer {
  static constexpr bool is_lead = role == array_role::kLead;
  static constexpr bool is_output = role == array_role::kOutput;
  const gp_axes_args &args;
  const box &at;
  unsigned thread = threadIdx.x;  // whose share of the bursts to take

  __device__ const gp_staging &staging() const {
    return is_lead ? args.in : is_output ? args.out : args.follower;
  }
  __device__ bool has_bursts() const { return is_lead || staging().burst_items; }

  static __device__ int64_t in_array(const gp_offsets &of) {
    return is_lead ? of.in : is_output ? of.out : static_cast<int64_t>(of.index);
  }
  static __device__ int in_shared(const gp_offsets &of) {
    return is_lead ? of.staged_in : is_output ? of.staged_out : of.staged_follower;
  }

  // Returns a place's offset in the array. The follower's offsets count from its origin.
  __device__ int64_t offset_of(const gp_offsets &place) const {
    return in_array(place) + (is_lead || is_output ? 0 : args.follower_origin);
  }

  // Returns where the tile's first item is in shared memory.
  template <class T, class End>
  __device__ T *room(const End &end) const {
    unsigned first = staging().first;
    if constexpr (End::is_array) {
      if (has_bursts())
        first += reinterpret_cast<uintptr_t>(end.array() + offset_of(origin_of(at))) %
                 GP_CACHE_LINE_BYTES;
    }
    return reinterpret_cast<T *>(dynamic_shared() + first);
  }

  __device__ int burst_lanes() const { return 1 << staging().burst_lane_bits; }
  __device__ int burst_lane() const { return static_cast<int>(thread) & (burst_lanes() - 1); }

  struct burst_shape {
    int items, items_below;
  };

  // The last tile of a side has shorter bursts.
  __device__ burst_shape burst() const {
    burst_shape shape = {static_cast<int>(staging().burst_items),
                         static_cast<int>(staging().items_below)};
    GP_NO_UNROLL
    for (uint32_t ends = at.ends & staging().joined; ends; ends &= ends - 1) {
      const gp_side &side = args.side[__popc((ends - 1) & ~ends)];
      const int lost =
          static_cast<int>(side.extent.count - side.last_extent) * in_shared(side.stride);
      shape.items -= larger(lost, -lost);
      shape.items_below += smaller(lost, 0);
    }
    return shape;
  }

  // Calls visit(in the array, in shared memory, steps, bytes of a burst) for each leg that this
  // thread has a share in. The first two arguments are the start of the leg's first burst, and
  // `steps` leads to the others. All those bursts lie alike within a vector.
  template <class T, class Staged, class Visit>
  __device__ void for_each_leg_of_bursts(T *array, Staged *staged, Visit visit) const {
    constexpr int size = sizeof(T);
    const gp_tour &tour = staging().tour;
    const burst_shape shape = burst();
    const unsigned lane_bits = staging().burst_lane_bits;
    const tourist lanes = {thread >> lane_bits, unsigned{GP_AXES_THREADS} >> lane_bits};
    for_each_leg(args, tour, at, lanes, [&](const leg &own) {
      visit(bytes_of(array + (offset_of(own.first) - shape.items_below)),
            bytes_of(staged + (in_shared(own.first) - shape.items_below)),
            steps{own.count_places(tour), in_array(tour.course.step) * size,
                  in_shared(tour.course.step) * size},
            shape.items * size);
    });
  }

  // Calls visit(in the array, in shared memory) for the aligned vectors that start within [begin,
  // end) of each burst. Lanes that go together stay within one cache line. The inner loop goes from
  // burst to burst, or along a burst that is alone.
  template <class InArray, class InShared, class Visit>
  __device__ void for_each_vector(InArray of_array, InShared of_shared, const steps &bursts,
                                  int begin, int end, Visit visit) const {
    const int step = 16 * burst_lanes();
    int byte = 16 * burst_lane() - static_cast<int>(reinterpret_cast<uintptr_t>(of_array) &
                                                    (smaller<int>(step, GP_CACHE_LINE_BYTES) - 1));
    steps inner = bursts;
    if (bursts.count == 1) {
      if (byte < begin) byte += step;
      inner = {(end - byte + step - 1) >> 4 >> staging().burst_lane_bits, step, step};
      end = smaller(end, byte + 1);
    }
    GP_NO_UNROLL
    for (; byte < end; byte += step) {
      if (byte >= begin) inner.take(of_array + byte, of_shared + byte, visit);
    }
  }
};

template <class Sink, class T>
__device__ void store_tile(const gp_axes_args &args, const Sink &sink, const box &at, T *staged) {
  const tile_transfer<array_role::kOutput> tile = {args, at};
  if constexpr (Sink::is_array) {
    if (tile.has_bursts()) {
      // First go the vectors that the bursts fill, and then the bursts' other bytes one by one.
      return tile.for_each_leg_of_bursts(
          sink.array(), staged, [&](char *to, auto from, steps bursts, int bytes) {
            tile.for_each_vector(to, from, bursts, 0, bytes - 15,
                                 [](char *vector, const char *source) {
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
  const gp_tour &tour = args.out.tour;
  for_each_leg(args, tour, at, {threadIdx.x, GP_AXES_THREADS}, [&](const leg &own) {
    auto to = cursor_of(sink, own.first.out);
    const staged_slice<staged_items<T>> outputs = {
        {staged + own.first.staged_out, tour.course.step.staged_out},
        own.count_places(tour),
        false};
    outputs.template for_each_batch<4>(item_by_item([&](const T &output, int) {
      store_output(sink, to, output);
      to += tour.course.step.out;
    }));
  });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_TRANSFER_CUH_
