// Divides segmented work evenly, whatever the segments' lengths.
//
// Picture one path that passes each item, and each segment's end just after that segment's last
// item. Tiles take equal lengths of the path, measured in the shared memory that a step needs, and
// a tile's workers take equal numbers of steps. Both find their place by search.
//
// Offsets may be malformed. Every position derived from them is clamped before use, and every
// search narrows on each round, so the worst outcome is wrong values.
#ifndef PRIMITIVES_DEVICE_MERGE_PATH_CUH_
#define PRIMITIVES_DEVICE_MERGE_PATH_CUH_

#include "primitives/device/tile.cuh"

namespace gpuprims::internal {

// Where a segment starts, for 0 <= segment <= args.segments, both in the order of the call.
__device__ inline uint64_t segment_start(const gp_args &args, uint64_t segment) {
  if (!args.offsets) return segment * args.row_length;
  const uint64_t at = args.reverse ? args.segments - segment : segment;
  const uint64_t given = args.offset_bytes == 8 ? static_cast<const uint64_t *>(args.offsets)[at]
                                                : static_cast<const uint32_t *>(args.offsets)[at];
  return args.reverse ? args.n - smaller(given, args.n) : smaller(given, args.n);
}

// A point on the path.
struct path_cut {
  uint64_t segment;  // the ends passed so far
  uint64_t item;     // the items passed so far
  uint64_t segment_start;
};

// One warp finds the point `distance` along the path, with 32 probes a round.
template <unsigned item_cost, unsigned end_cost>
__device__ path_cut find_cut(const gp_args &args, uint64_t distance) {
  // The first round's probes fan out from where evenly long segments would put the answer.
  const auto guess =
      static_cast<int64_t>(static_cast<double>(distance) * args.segments_per_distance);
  uint64_t low = 0;
  uint64_t high = args.segments;
  GP_NO_UNROLL
  for (bool first = true; low < high; first = false) {
    const auto probe = [&](unsigned lane) -> uint64_t {
      if (!first) return low + (high - low) * (2 * lane + 1) / (2 * uint64_t{kWarpSize});
      const int64_t near = lane < 16 ? guess - (1 << (15 - lane)) : guess + (1 << (lane - 16)) - 1;
      return smaller<uint64_t>(larger<int64_t>(near, 0), high - 1);
    };
    const uint64_t ends = probe(lane_index()) + 1;
    const bool is_beyond = segment_start(args, ends) * item_cost + ends * end_cost > distance;
    const int beyond =
        __ffs(__ballot_sync(kAllLanes, is_beyond)) - 1;  // the first such lane, or -1
    const uint64_t new_low = beyond == 0 ? low : probe((beyond - 1) & (kWarpSize - 1)) + 1;
    high = beyond < 0 ? high : probe(beyond);
    low = new_low;
  }
  // Items before the first segment and after the last are stepped over here.
  const uint64_t start = segment_start(args, low);
  const uint64_t end = segment_start(args, smaller(low + 1, args.segments));
  return {low, larger(start, smaller((distance - low * end_cost) / item_cost, end)), start};
}

// A tile's stretch of the path.
struct path_tile {
  uint64_t first_segment, first_segment_start;
  item_range range;
  int ends;  // segments that end in the tile
};

struct tile_cuts {
  path_cut at[2];
};

// Every thread calls.
template <unsigned item_cost, unsigned end_cost>
__device__ path_tile find_tile(const gp_args &args, unsigned tile) {
  tile_cuts &cuts = block_shared<tile_cuts>();
  if (warp_index() == 1 || warp_index() == 2) {
    const unsigned side = warp_index() - 1;
    const path_cut cut =
        find_cut<item_cost, end_cost>(args, (uint64_t{tile} + side) * args.tile_distance);
    if (lane_index() == 0) cuts.at[side] = cut;
  }
  __syncthreads();
  const path_cut from = cuts.at[0];
  const path_cut to = cuts.at[1];
  const unsigned room = args.tile_distance + item_cost + end_cost;  // a cut may fall within a step
  const unsigned ends =
      smaller<uint64_t>(to.segment - smaller(from.segment, to.segment), room / end_cost);
  const unsigned items = smaller<uint64_t>(to.item - smaller(from.item, to.item),
                                           (room - ends * end_cost) / item_cost);
  return {from.segment,
          from.segment_start,
          {from.item, static_cast<int>(items)},
          static_cast<int>(ends)};
}

// Fills in where each of the tile's segments ends, counted from its first item. Every thread calls.
__device__ inline void stage_ends(const gp_args &args, const path_tile &tile, uint16_t *ends) {
  static_assert(GP_TILE_MAX_BYTES < UINT16_MAX - 64, "positions in a tile are 16 bits");
  const auto stage = [&](auto end_of) {
    constexpr int in_flight = 8;
    GP_NO_UNROLL
    for (int first = static_cast<int>(threadIdx.x); first < tile.ends;
         first += in_flight * GP_TILE_THREADS) {
      uint32_t found[in_flight];
      GP_UNROLL
      for (int i = 0; i < in_flight; ++i)
        found[i] = end_of(smaller(first + i * GP_TILE_THREADS, tile.ends - 1));
      GP_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        if (first + i * GP_TILE_THREADS < tile.ends)
          ends[first + i * GP_TILE_THREADS] = smaller<uint32_t>(found[i], tile.range.count);
      }
    }
  };
  // Positions in a tile are small, so the low 32 bits of an offset are enough to find them.
  const uint64_t next = tile.first_segment + 1;
  if (!args.offsets) {
    const uint32_t first_end = next * args.row_length - tile.range.begin;
    stage([&](int i) { return first_end + i * static_cast<uint32_t>(args.row_length); });
  } else if (tile.ends > 0) {
    const int words = static_cast<int>(args.offset_bytes / 4);
    const int step = args.reverse ? -words : words;
    const uint32_t *first = static_cast<const uint32_t *>(args.offsets) +
                            (args.reverse ? args.segments - next : next) * words;
    const uint32_t origin = args.reverse ? args.n - tile.range.begin : tile.range.begin;
    stage(
        [&](int i) { return args.reverse ? origin - first[i * step] : first[i * step] - origin; });
  }
  if (threadIdx.x == 0) ends[tile.ends] = UINT16_MAX;  // no item reaches this one
}

// A worker's stretch of the path, in its tile's numbering.
struct path_run {
  int item, segment, steps;

  __device__ path_run(const path_tile &tile, const uint16_t *ends) {
    const int all_steps = tile.range.count + tile.ends;
    const int share =
        (all_steps + GP_TILE_WORKERS - 1) / GP_TILE_WORKERS | 1;  // odd, for the banks
    const int first = smaller(larger(worker_index(), 0) * share, all_steps);
    steps = smaller((worker_index() + 1) * share, all_steps) - first;
    segment = larger(first - tile.range.count, 0);
    for (int high = smaller(first, tile.ends); segment < high;) {
      const int middle = (segment + high) / 2;
      if (ends[middle] + middle < first) {
        segment = middle + 1;
      } else {
        high = middle;
      }
    }
    item = first - segment;
  }

  // Calls on_item(item, index) or on_end(segment) for each step. Whole warps call.
  template <class T, class OnItem, class OnEnd>
  __device__ void walk(const staged<T> &items, const uint16_t *ends, OnItem on_item,
                       OnEnd on_end) const {
    int next_end = ends[segment];
    if (__ballot_sync(kAllLanes, next_end < item + steps) == 0)
      return items.for_each(item, item + steps, on_item);
    int at = item;
    int open = segment;
    GP_UNROLL_BY_FOUR
    for (int step = 0; step < steps; ++step) {
      if (at < next_end) {
        on_item(T(items[at]), at);
        ++at;
      } else {
        on_end(open);
        next_end = ends[++open];
      }
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_MERGE_PATH_CUH_
