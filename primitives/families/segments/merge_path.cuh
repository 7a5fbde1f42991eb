// Divides segmented work evenly, whatever the segments' lengths.
//
// Picture one path that passes each item, and each segment's end just after that segment's last
// item. Tiles take equal lengths of the path, measured in the shared memory that a step needs, and
// a tile's workers take equal numbers of steps. Tiles and workers both find their place by search.
//
// Offsets may be malformed. Every position derived from them is clamped before use, and every
// search narrows on each round, so the worst outcome is wrong values.
#ifndef PRIMITIVES_FAMILIES_SEGMENTS_MERGE_PATH_CUH_
#define PRIMITIVES_FAMILIES_SEGMENTS_MERGE_PATH_CUH_

#include "primitives/device/staging.cuh"
#include "primitives/families/segments/args.h"

namespace gpuprims::internal {

// Where a segment starts, for 0 <= segment <= args.segments, both in the order of the call.
__device__ inline uint64_t segment_start(const gp_segment_args &args, uint64_t segment) {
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

// A tile's section of the path.
struct path_tile {
  uint64_t first_segment, first_segment_start;
  item_range range;
  int ends;  // segments that end in the tile
};

struct part_cuts {
  path_cut at[GP_MOST_TILES_PER_LONG_PART + 1];
};

__device__ inline unsigned tiles_in_part(const gp_segment_args &args, unsigned part) {
  return part < args.long_parts ? args.tiles_per_long_part : 1;
}

__device__ inline uint64_t first_tile_of(const gp_segment_args &args, unsigned part) {
  return part + uint64_t{smaller(part, args.long_parts)} * (args.tiles_per_long_part - 1);
}

// Finds the edges of a part's tiles, a warp to an edge. Every thread calls.
template <unsigned item_cost>
__device__ void cut_part(const gp_segment_args &args, unsigned part) {
  GP_NO_UNROLL
  for (unsigned edge = warp_index(); edge <= tiles_in_part(args, part);
       edge += GP_TILE_THREADS / kWarpSize) {
    const path_cut cut =
        find_cut<item_cost>(args, (first_tile_of(args, part) + edge) * args.tile_distance);
    if (lane_index() == 0) block_shared<part_cuts>().at[edge] = cut;
  }
  __syncthreads();
}

// Returns the part that passes the last end before the part last cut. At an edge, the answer may be
// one part too early.
template <unsigned item_cost>
__device__ unsigned part_of_last_end(const gp_segment_args &args) {
  const path_cut &first = block_shared<part_cuts>().at[0];
  const auto distance =
      static_cast<double>(first.segment_start * item_cost + first.segment * args.end_cost);
  const double tile = first.segment > 0 ? distance * args.tiles_per_distance : 0;
  const double in_long_parts = tile * args.long_parts_per_tile;
  const double after_them = tile - args.long_parts * (args.tiles_per_long_part - 1.0);
  return static_cast<unsigned>(
      smaller<double>(larger(larger(in_long_parts, after_them) - 1.0 / 1024, 0.0), INT32_MAX));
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

// Where each of a tile's segments ends, counted from the tile's first item. One more entry ends the
// list. Positions in a tile are small, so the low 32 bits of an offset are enough to find them.
struct staged_ends {
  uint32_t *offsets;
  uint32_t origin, items;

  // Every thread calls. The ends may be read after finish_loads().
  __device__ staged_ends(char *region, const gp_segment_args &args, const path_tile &tile)
      : offsets(reinterpret_cast<uint32_t *>(region)),
        origin(tile.range.begin),
        items(tile.range.count) {
    const uint64_t next = tile.first_segment + 1;
    if (args.offset_bytes == sizeof(uint32_t) &&
        !is_reverse(args.tiles)) {  // Such offsets need no conversion.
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

  __device__ int operator[](int segment) const { return position_of(offsets[segment]); }
};

// A worker's section of the path, in its tile's numbering.
template <class T>
struct path_slice {
  int item, segment, steps;
  int most_steps;  // of any worker
  bool has_an_end;

  __device__ path_slice(const path_tile &tile, const staged_ends &ends) {
    // Workers get an odd number of words of whatever there is more of, items or ends. The workers
    // then start in different banks.
    const int all_steps = tile.range.count + tile.ends;
    const int commoner = larger(larger(tile.range.count, tile.ends), 1);
    const unsigned word_bits = sizeof(T) <= 2 && commoner == tile.range.count ? 2 / sizeof(T) : 0;
    const unsigned words = ((commoner - 1U) >> word_bits) / GP_TILE_WORKERS + 1;
    constexpr int fraction_bits = 12;
    const unsigned steps_for_each =
        (static_cast<unsigned>(all_steps) << fraction_bits) / commoner + 1;
    const auto share = static_cast<int>(((words | 1) << word_bits) * steps_for_each);
    const auto start_of = [&](int worker) {
      return smaller(larger(worker, 0) * share >> fraction_bits, all_steps);
    };
    const int first = start_of(worker_index());
    steps = start_of(worker_index() + 1) - first;
    most_steps = worker_index() < 0 ? 0 : (share >> fraction_bits) + 1;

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
  template <class OnItem, class OnEnd>
  __device__ void walk(const staged<T> &items, const staged_ends &ends, OnItem on_item,
                       OnEnd on_end) const {
    shared_pointer<const T> next_item = &items[item];
    shared_pointer<const uint32_t> offset = ends.offsets + segment;
    int at = item;
    int end = ends[segment];
    const auto step = [&] {
      if (at < end) {
        on_item(T(*next_item), at++);
        next_item += items.step;
      } else {
        on_end();
        offset += 1;
        end = ends.position_of(*offset);
      }
    };

    // A batch in which the warp meets no end costs a quarter as much.
    constexpr int batch = sizeof(T) <= 4 ? 8 : sizeof(T) <= 16 ? 4 : 2;
    GP_NO_UNROLL
    for (int done = batch; done <= most_steps; done += batch) {
      const bool meets_an_end = __ballot_sync(kAllLanes, done <= steps && at + batch > end) != 0;
      if (done > steps) continue;
      if (meets_an_end) {
        GP_UNROLL
        for (int i = 0; i < batch; ++i) step();
      } else {
        T read_ahead[batch];  // since on_item may write
        GP_UNROLL
        for (int i = 0; i < batch; ++i, next_item += items.step) read_ahead[i] = *next_item;
        GP_UNROLL
        for (const T &read : read_ahead) on_item(read, at++);
      }
    }
    GP_NO_UNROLL
    for (int i = steps % batch; i > 0; --i) step();
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SEGMENTS_MERGE_PATH_CUH_
