// Finds where a part's spans begin and end. The merge path passes each segment's start and then its
// positions, in the order of the call.
//
// A part waits for the parts that have its segment's earlier spans, so all parts must agree on the
// segments even if the offsets are malformed. Every search therefore goes down one fixed tree, and
// forces each offset that it meets into order with those that it has met. All searches then see
// the same rising offsets.
#ifndef PRIMITIVES_FAMILIES_ROWS_CUT_CUH_
#define PRIMITIVES_FAMILIES_ROWS_CUT_CUH_

#include "primitives/device/warp.cuh"
#include "primitives/families/rows/args.h"

namespace gpuprims::internal {

// Where a segment starts, for 0 <= segment <= args.segments, both in the order of the call.
__device__ inline uint64_t first_position_of(const gp_rows_args &args, uint64_t segment) {
  if (!args.offsets) return segment * args.equal_length;
  const uint64_t at = args.is_reverse ? args.segments - segment : segment;
  const uint64_t given = args.offset_bytes == 8 ? static_cast<const uint64_t *>(args.offsets)[at]
                                                : static_cast<const uint32_t *>(args.offsets)[at];
  return args.is_reverse ? args.n - smaller(given, args.n) : smaller(given, args.n);
}

// The start of a span.
struct span_cut {
  uint64_t segment, segment_start, position;

  __device__ bool is_within_segment() const { return position > segment_start; }
};

struct larger_position {
  using value = uint64_t;
  static __device__ value combine(value a, value b) { return larger(a, b); }
};

// One warp finds the first span that begins at least `distance` along the path.
__device__ inline span_cut find_span(const gp_rows_args &args, uint64_t distance) {
  const auto distance_to = [&](uint64_t segment, uint64_t position) {
    return (position << GP_ROWS_POSITION_BITS) + segment * args.start_cost;
  };
  // The segments before `next` start within the distance. The last of them starts at `low`, and no
  // segment that is still in question starts after `high`.
  uint64_t next = 0;
  uint64_t low = 0;
  uint64_t high = args.n;
  GP_NO_UNROLL
  for (int bits = static_cast<int>(args.search_bits); bits >= 0; bits -= 5) {
    const uint64_t probe = next + (uint64_t{lane_index() + 1} << bits) - 1;
    const bool is_bound = probe > args.segments || lane_index() == kWarpSize - 1;
    uint64_t start = is_bound ? high : smaller(larger(first_position_of(args, probe), low), high);
    if (__any_sync(kAllLanes, start < shuffle_up(start, 1)))
      start = warp_scan(larger_position{}, start);
    const unsigned beyond =
        __ffs(__ballot_sync(kAllLanes, is_bound || distance_to(probe, start) >= distance)) - 1;
    const uint64_t before = shuffle_from(start, beyond - 1);
    if (beyond > 0) low = before;
    high = shuffle_from(start, beyond);
    next += uint64_t{beyond} << bits;
  }
  if (next > args.segments) return {args.segments, low, low};
  const span_cut of_next = {next, high, high};
  if (next == 0 || high - low <= args.span_rows) return of_next;
  const uint64_t spans = gp_divide_up(distance - distance_to(next - 1, low),
                                      uint64_t{args.span_rows} << GP_ROWS_POSITION_BITS);
  const uint64_t position = low + spans * args.span_rows;
  return chosen(position < high, {next - 1, low, position}, of_next);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_CUT_CUH_
