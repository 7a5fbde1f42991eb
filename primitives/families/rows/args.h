// What the host hands to the kernels that work on segments of a matrix's rows.
//
// Each segment is cut, from its own start, into *spans* of span_rows, and each span into *slices*
// of 2^slice_bits rows. A thread folds a slice, a block joins a span's slices, and a lookback joins
// a segment's spans. So the order of operations depends on the segment's length alone.
//
// A part has the spans that begin in its share of the merge path, and of those one *strip* of
// columns. A *team* is the threads that take a slice together, each with a few of the columns.
#ifndef PRIMITIVES_FAMILIES_ROWS_ARGS_H_
#define PRIMITIVES_FAMILIES_ROWS_ARGS_H_

#include "primitives/device/kernels.h"

// How a thread holds its columns: just one, several in a vector, or several that lie apart.
enum { GP_ROWS_ONE_COLUMN, GP_ROWS_VECTORS, GP_ROWS_SPREAD };

enum {
  GP_ROWS_THREADS = 256,
  GP_ROWS_MOST_SPANS = 1024,  // in a part
  GP_ROWS_MOST_CELLS = 512,   // likewise; see spans.cuh
  GP_ROWS_SHORT_SLICE = 4,    // rows
  GP_ROWS_POSITION_BITS = 8,  // A position is 2^8 long on the merge path.
  // The lookback joins spans in groups of 16, and those in groups of 16 again. The nodes of its
  // last level have the total of the segment so far.
  GP_ROWS_DIGIT_BITS = 4,
  GP_ROWS_LEVELS = 3,
};

typedef struct {
  gp_grid grid;
  const void *offsets;  // NULL: every segment has equal_length positions
  const void *order;
  uint64_t n, segments, equal_length;
  uint64_t segments_ahead;  // is where a part prefetches offsets
  uint32_t order_limit;
  int32_t width, pitch, out_pitch;
  int32_t second_pitch;  // is 0 where one factor serves every position
  // These are the lengths on the merge path of a part's share, and of a segment's start.
  uint32_t part_distance, start_cost;
  uint32_t search_bits;  // The search's first probes lie 2^search_bits offsets apart.
  uint32_t span_rows, slice_bits;
  uint32_t strips, strip_columns;
  uint32_t team_threads, teams;
  uint32_t gathered_offset;  // is the byte of shared memory where the gathered rows' numbers start
  uint32_t most_prefetched_rows, rows_per_prefetch;  // A scan prefetches all of a small part.
  uint8_t offset_bytes, order_bytes;
  bool shares_second;  // All the columns of a row have one item of the second input.
  bool is_reverse, exclusive, has_init_each;
} gp_rows_args;

// Counts the columns of a thread that has several. They fill a vector, if their values leave the
// registers for that.
GP_CONSTANT uint32_t gp_columns_in_thread(gp_sizes sizes, bool scans) {
  const bool has_arrays = !sizes.fetches && (!sizes.stores || sizes.converts);
  if (!has_arrays || sizes.is_rare || 16 % sizes.input != 0) return 1;
  const uint32_t value = sizes.tile_local_value;
  const uint32_t most = value <= 4 && !scans         ? 8
                        : value <= (scans ? 12 : 16) ? 4
                        : value <= 32                ? 2
                                                     : 1;
  return most < 16 / sizes.input ? most : 16 / sizes.input;
}

GP_CONSTANT uint32_t gp_rows_variants(gp_sizes sizes, bool scans) {
  const uint32_t of_several = 1U << GP_ROWS_VECTORS | 1U << GP_ROWS_SPREAD;
  return 1U << GP_ROWS_ONE_COLUMN | (gp_columns_in_thread(sizes, scans) > 1 ? of_several : 0);
}

#endif  // PRIMITIVES_FAMILIES_ROWS_ARGS_H_
