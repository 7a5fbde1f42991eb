// Divides segmented work evenly, whatever the segments' lengths.
//
// Picture one path that passes each item, and each segment's end just after that segment's last
// item. Tiles take equal lengths of the path, measured in the shared memory that a step needs, and
// a tile's workers take equal numbers of steps. Both find their place by search.
//
// Offsets may be malformed. Every position derived from them is clamped before use, and every
// search narrows on each round, so the worst outcome is wrong values.
#ifndef PRIMITIVES_SEGMENTS_MERGE_PATH_CUH_
#define PRIMITIVES_SEGMENTS_MERGE_PATH_CUH_

#include "primitives/device/staging.cuh"
#include "primitives/segments/layout.h"

namespace gpuprims::internal {

// Where a segment starts, for 0 <= segment <= args.segments, both in the order of the call.
__device__ inline uint64_t segment_start(const gp_segment_args &args, uint64_t segment) {
  if (!args.offsets) return segment * args.row_length;
  const uint64_t at = is_reverse(args.tiles) ? args.segments - segment : segment;
  const uint64_t given = args.offset_bytes == 8 ? static_cast<const uint64_t *>(args.offsets)[at]
                                                : static_cast<const uint32_t *>(args.offsets)[at];
  return is_reverse(args.tiles) ? args.tiles.n - smaller(given, args.tiles.n)
                                : smaller(given, args.tiles.n);
}

// A point on the path.
struct path_cut {
  uint64_t segment;  // the ends passed so far
  uint64_t item;     // the items passed so far
  uint64_t segment_start;
};

// One warp finds the point `distance` along the path, with 32 probes a round.
template <unsigned item_cost>
__device__ path_cut find_cut(const gp_segment_args &args, uint64_t distance) {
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
    const bool is_beyond = segment_start(args, ends) * item_cost + ends * args.end_cost > distance;
    const int beyond =
        __ffs(__ballot_sync(kAllLanes, is_beyond)) - 1;  // the first such lane, or -1
    const uint64_t new_low = beyond == 0 ? low : probe((beyond - 1) & (kWarpSize - 1)) + 1;
    high = beyond < 0 ? high : probe(beyond);
    low = new_low;
  }
  // Items before the first segment and after the last are stepped over here.
  const uint64_t start = segment_start(args, low);
  const uint64_t end = segment_start(args, smaller(low + 1, args.segments));
  return {low, larger(start, smaller((distance - low * args.end_cost) / item_cost, end)), start};
}

// A tile's stretch of the path.
struct path_tile {
  uint64_t first_segment, first_segment_start;
  item_range range;
  int ends;  // segments that end in the tile
};

struct part_cuts {
  path_cut at[GP_MAX_TILES_PER_PART + 1];
};

// Finds the edges of a part's tiles, a warp to an edge. Every thread calls.
template <unsigned item_cost>
__device__ void cut_part(const gp_segment_args &args, unsigned part) {
  GP_NO_UNROLL
  for (unsigned edge = warp_index(); edge <= args.tiles_per_part;
       edge += GP_TILE_THREADS / kWarpSize) {
    const path_cut cut = find_cut<item_cost>(
        args, (uint64_t{part} * args.tiles_per_part + edge) * args.tile_distance);
    if (lane_index() == 0) block_shared<part_cuts>().at[edge] = cut;
  }
  __syncthreads();
}

// Tile number `index` of the part last cut.
template <unsigned item_cost>
__device__ path_tile tile_of_part(const gp_segment_args &args, unsigned index) {
  const path_cut from = block_shared<part_cuts>().at[index];
  const path_cut to = block_shared<part_cuts>().at[index + 1];
  const unsigned room =
      args.tile_distance + item_cost + args.end_cost;  // a cut may fall within a step
  const unsigned ends =
      smaller<uint64_t>(to.segment - smaller(from.segment, to.segment), room / args.end_cost);
  const unsigned items = smaller<uint64_t>(to.item - smaller(from.item, to.item),
                                           (room - ends * args.end_cost) / item_cost);
  return {from.segment,
          from.segment_start,
          {from.item, static_cast<int>(items)},
          static_cast<int>(ends)};
}

// Where each of a tile's segments ends, counted from its first item; one more entry ends the list.
// Positions in a tile are small, so the low 32 bits of an offset are enough to find them.
struct staged_ends {
  uint32_t *offsets;
  uint32_t origin, items;
  uint32_t first_row_end, row_length;  // for equal rows, which need no memory
  bool are_rows;

  // Every thread calls; finish_loads() completes it.
  __device__ staged_ends(char *region, const gp_segment_args &args, const path_tile &tile)
      : offsets(reinterpret_cast<uint32_t *>(region)),
        origin(tile.range.begin),
        items(tile.range.count),
        first_row_end(smaller<uint64_t>(
            (tile.first_segment + 1) * args.row_length - tile.range.begin, items)),
        row_length(smaller<uint64_t>(args.row_length, items)),
        are_rows(!args.offsets) {
    if (are_rows) return;
    const uint64_t next = tile.first_segment + 1;
    if (args.offset_bytes == sizeof(uint32_t) &&
        !is_reverse(args.tiles)) {  // they can be used as they are
      const uint32_t *from = static_cast<const uint32_t *>(args.offsets) + next;
      offsets = staged<uint32_t>(region, from, tile.ends, 1).lowest;
      start_load(reinterpret_cast<char *>(offsets), reinterpret_cast<const char *>(from),
                 tile.ends * sizeof(uint32_t));
    } else {
      convert(args, next, tile.ends);
    }
    if (threadIdx.x == 0) offsets[tile.ends] = origin + items;
  }

  __device__ void convert(const gp_segment_args &args, uint64_t next, int count) const {
    constexpr int in_flight = 8;
    const auto *words = static_cast<const uint32_t *>(args.offsets);
    GP_NO_UNROLL
    for (int first = static_cast<int>(threadIdx.x); first < count;
         first += in_flight * GP_TILE_THREADS) {
      uint32_t given[in_flight];
      GP_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        const uint64_t at = next + smaller(first + i * GP_TILE_THREADS, count - 1);
        given[i] = words[(is_reverse(args.tiles) ? args.segments - at : at) *
                         (args.offset_bytes / sizeof(uint32_t))];
      }
      GP_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        if (first + i * GP_TILE_THREADS < count)
          offsets[first + i * GP_TILE_THREADS] =
              is_reverse(args.tiles) ? args.tiles.n - given[i] : given[i];
      }
    }
  }

  __device__ int position_of(uint32_t offset) const {
    return static_cast<int>(smaller(offset - origin, items));
  }

  __device__ int operator[](int segment) const {
    return position_of(are_rows ? origin + first_row_end + segment * row_length : offsets[segment]);
  }
};

// A worker's stretch of the path, in its tile's numbering.
struct path_run {
  int item, segment, steps;
  bool has_an_end;

  __device__ path_run(const path_tile &tile, const staged_ends &ends) {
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
    has_an_end = steps > 0 && ends[segment] < item + steps;
  }

  // Calls on_item(item, index) or on_end() for each step. Whole warps call.
  template <class T, class OnItem, class OnEnd>
  __device__ void walk(const staged<T> &items, const staged_ends &ends, OnItem on_item,
                       OnEnd on_end) const {
    if (__ballot_sync(kAllLanes, has_an_end) == 0)
      return items.for_each(item, item + steps, on_item);
    const T *next_item = &items[item];

    const auto take_steps = [&](auto end_after) {
      int end = ends[segment];
      GP_UNROLL_BY_FOUR
      for (int step = 0, at = item; step < steps; ++step) {
        if (at < end) {
          on_item(T(*next_item), at++);
          next_item += items.step;
        } else {
          on_end();
          end = end_after(end);
        }
      }
    };
    // Two copies of the loop, which is too tight to ask in each step.
    if (ends.are_rows)
      return take_steps([&](int end) { return end + static_cast<int>(ends.row_length); });
    const uint32_t *offset = ends.offsets + segment;
    take_steps([&](int) { return ends.position_of(*++offset); });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SEGMENTS_MERGE_PATH_CUH_
