// A tile's flags as a list of positions, through which neighbouring threads gather neighbouring
// outputs.
#ifndef PRIMITIVES_DEVICE_FLAG_LIST_CUH_
#define PRIMITIVES_DEVICE_FLAG_LIST_CUH_

#include "primitives/device/item_flags.cuh"

namespace gpuprims::internal {

using position = uint16_t;  // in a tile
static_assert(sizeof(position) == GP_POSITION_BYTES &&
              2 * GP_STINT_ITEMS * GP_TILE_WORKERS < 1 << 15);

// Writes origin + i for each bit i.
__device__ inline void list_flags(uint64_t flags, int origin, position *list) {
  GP_NO_UNROLL
  for (; flags != 0; flags >>= GP_FLAG_BATCH, origin += GP_FLAG_BATCH) {
    GP_UNROLL
    for (int i = 0; i < GP_FLAG_BATCH; ++i) {
      if (static_cast<uint32_t>(flags) >> i & 1) *list++ = origin + i;
    }
  }
}

// Does what list_flags() does, in one step for each bit that is set.
__device__ inline void list_few_flags(uint64_t flags, int origin, position *list) {
  GP_NO_UNROLL
  for (; flags != 0; flags >>= 32, origin += 32) {
    GP_NO_UNROLL
    for (auto word = static_cast<uint32_t>(flags); word != 0; word &= word - 1)
      *list++ = origin + __ffs(word) - 1;
  }
}

// Whether a tile with `total` flags does better to find each flag than to test each bit.
__device__ inline bool has_few_flags(const flagged_tile &tile, int total) {
  return total < (tile.range.count - GP_SMALL_TILE_ITEMS) / 2;
}

// The list holds a window of `room` flags at a time. A tile has no more than two windows.
template <bool has_stints>
struct flag_list {
  position *entries;
  int room;
  share_flags<has_stints> flags;  // are this thread's flags
  int origin;
  block_prefix<int> counts;

  // Lists the first window. An item's position is its index plus `shift`.
  __device__ flag_list(const flagged_tile &tile, char *region, share_flags<has_stints> own,
                       block_prefix<int> in_tile, int shift)
      : entries(reinterpret_cast<position *>(region) + GP_LIST_OVERHANG),
        room(tile.listed),
        flags(own),
        origin(tile.begin + shift),
        counts(in_tile) {
    flags.for_each_word([&](uint64_t word, int skipped, int before) {
      const int at = counts.before + before;
      if (has_few_flags(tile, counts.total)) {
        list_few_flags(word, origin + skipped, entries + at);
      } else if (at < room) {
        list_flags(word, origin + skipped, entries + at);
      }
    });
  }

  // The block calls use(first, count) for each window in turn, and for an empty list once. Then
  // entries[i] is the position of flag first + i, from i = -1. A __syncthreads() must come first.
  template <class Use>
  __device__ void for_each_window(Use use) const {
    GP_NO_UNROLL
    for (int first = 0;;) {
      use(first, smaller(counts.total - first, room));
      first += room;
      if (first >= counts.total) return;
      __syncthreads();
      flags.for_each_word([&](uint64_t word, int skipped, int before) {
        const int at = counts.before + before - first;
        if (at + __popcll(word) >= 0) list_flags(word, origin + skipped, entries + at);
      });
      __syncthreads();
    }
  }
};

// The workers set to[i] = make(i) for each i below `count`. No two warps share a sector, because
// each would have the L2 fetch the sector's other bytes. The first warp writes nothing, because a
// scheme's fence would wait for its writes.
template <class T, class Make>
__device__ void write_each(T *to, int count, Make make) {
  if (worker_index() < 0) return;
  constexpr int batch = sizeof(T) < 8 ? 4 : 2;
  const auto skew = static_cast<int>(reinterpret_cast<uintptr_t>(to) / sizeof(T) % kWarpSize);
  GP_NO_UNROLL
  for (int first = worker_index() - skew; first < count; first += batch * GP_TILE_WORKERS) {
    const auto exists = [=](int i) {
      return static_cast<unsigned>(first + i * GP_TILE_WORKERS) < static_cast<unsigned>(count);
    };
    T made[batch] = {};
    GP_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (exists(i)) made[i] = make(first + i * GP_TILE_WORKERS);
    }
    GP_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (exists(i)) to[first + i * GP_TILE_WORKERS] = made[i];
    }
  }
}

// Does what write_each() does, from to[at] on, in an array of the call's index type.
template <class Make>
__device__ void write_indices(const gp_flagged_tiles &call, void *to, uint64_t at, int count,
                              Make make) {
  if (usually(call.index_bytes == sizeof(uint64_t))) {
    write_each(static_cast<uint64_t *>(to) + at, count, make);
  } else {
    write_each(static_cast<uint32_t *>(to) + at, count,
               [&](int i) { return static_cast<uint32_t>(make(i)); });
  }
}

// Every thread of every tile calls. `count` is the number of results up to the tile's end.
__device__ inline void write_count(const gp_flagged_tiles &call, const flagged_tile &tile, void *to,
                                   uint64_t count) {
  if (!tile.is_last() || threadIdx.x != 0) return;
  if (call.index_bytes == sizeof(uint64_t)) {
    *static_cast<uint64_t *>(to) = count;
  } else {
    *static_cast<uint32_t *>(to) = static_cast<uint32_t>(count);
  }
}

// Does what write_each() does, for a caller's store(at + i, make(i)).
template <class Store, class Make>
__device__ void store_each(const Store &store, uint64_t at, int count, Make make) {
  if (worker_index() < 0) return;
  GP_NO_UNROLL
  for (int i = worker_index(); i < count; i += GP_TILE_WORKERS) store(at + i, make(i));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_FLAG_LIST_CUH_
