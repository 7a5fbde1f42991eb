// The segmented calls' arguments, and the rules that their layout and their kernel share.
#ifndef PRIMITIVES_FAMILIES_SEGMENTS_ARGS_H_
#define PRIMITIVES_FAMILIES_SEGMENTS_ARGS_H_

#include "primitives/device/kernels.h"

enum {
  // A segmented reduction writes little, so a tile's fixed latencies would outweigh its transfers.
  // A long part therefore has up to this many tiles, for one ticket and one lookback.
  GP_MOST_TILES_PER_LONG_PART = 4,
  // A part whose place on the path can be guessed prefetches this much while it searches.
  GP_GUESSED_BYTES = 8 << 10,
};

// A scan of scaled values takes larger tiles, unless its items are so narrow that a usual tile has
// enough. These rules are macros because kernels are compiled by them too.
#define GP_HAS_LARGE_SEGMENT_TILES(sizes, scans) \
  ((scans) && (sizes).is_scaled && (sizes).input + (sizes).second >= 8)
#define GP_SEGMENT_BLOCKS_PER_SM(sizes, scans) \
  (GP_HAS_LARGE_SEGMENT_TILES(sizes, scans)    \
       ? (int)GP_SCALED_SCAN_BLOCKS_PER_SM     \
       : (int)GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM, (sizes).value))

typedef struct {
  gp_tiles tiles;
  const void *offsets;
  uint64_t segments;
  double segments_per_distance, tiles_per_distance, long_parts_per_tile;
  uint32_t long_parts;  // the short ones follow
  uint32_t tiles_per_long_part;
  uint32_t tile_distance;  // along the merge path
  uint32_t end_cost;       // is the length of a segment's end on the merge path
  uint32_t offset_bytes;
  uint32_t prefetch_segments;
  gp_pace pace;
  bool guesses;  // A reduction's part guesses where it starts, and prefetches there.
  bool exclusive;
} gp_segment_args;

// Segments that each have their own `init` are worked on as rows of one item.
static inline bool gp_takes_rows_kernels(const gpu_segments *segments, const gpu_options *options) {
  return options->rows || (segments->offsets && options->flags & GPU_INIT_EACH);
}

GP_C_FUNCTION gpu_status gpu_internal_segmented(struct gp_template *op, gpu_primitive primitive,
                                                size_t n, const gpu_segments *segments);

#endif  // PRIMITIVES_FAMILIES_SEGMENTS_ARGS_H_
