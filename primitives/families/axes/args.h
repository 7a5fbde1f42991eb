// What the host hands to the kernels that work along axes.
//
// A line is the items behind one result of a reduction, or one running total. A tile is a box of
// three sides, cut from three of the view's dimensions; it has one place in each of the others.
#ifndef PRIMITIVES_FAMILIES_AXES_ARGS_H_
#define PRIMITIVES_FAMILIES_AXES_ARGS_H_

#include "primitives/device/kernels.h"

enum { GP_AXES_GENERAL, GP_AXES_DENSE_ROWS };

enum {
  GP_MAX_DIMENSIONS = 8,
  GP_AXES_THREAD_BITS = 8,
  GP_AXES_THREADS = 1 << GP_AXES_THREAD_BITS,
  // A block alternates between loading and working, so an SM needs several blocks.
  GP_AXES_BLOCKS_PER_SM = 4,
  // A sector is the least that the L2 reads from DRAM, or writes to DRAM.
  GP_SECTOR_BYTES = 32,
  // Neighbouring threads copy at least a cache line of a burst.
  GP_LEAST_BURST_LANE_BITS = 3,
};

// Whether a scan's strips of columns can overlap. This is a macro, because kernels are compiled by
// the same rule.
#define GP_MAY_OVERLAP(sizes) ((sizes).output >= 4 && !(sizes).fetches && !(sizes).stores)

// The sides of a tile, as they usually lie in memory, innermost first. Lines run along the second
// side. Rows have nothing across, and the columns of a matrix nothing outer.
enum { GP_ACROSS, GP_ALONG, GP_OUTER, GP_SIDES };

// Strides are in items.
typedef struct {
  uint64_t extent;
  int64_t in, out;
  uint64_t index;  // is the stride in an arg-reduction's indices, or else in options.second
} gp_dimension;

// Takes a digit off a number below 2^31, with no division.
typedef struct {
  uint32_t count, multiplier, shift;
} gp_fast_divisor;

// A digit of a tile's number, and what a step of that digit adds to the tile's offsets.
typedef struct {
  gp_fast_divisor base;
  uint32_t side_bit;  // is the bit of the side that the digit runs along, or 0
  int64_t in, out;
  uint64_t index;
} gp_digit;

// A side that a copy steps along.
typedef struct {
  gp_fast_divisor base;  // is the extent of a whole tile
  uint32_t last_count, side_bit;
  int32_t pitch;
  int64_t stride;
} gp_copy_axis;

// How a tile lies in shared memory, and how it travels. Its unit of copying is a *burst*, which is
// a stretch of memory that is copied in vectors, or else a single item.
typedef struct {
  int32_t pitch[GP_SIDES];  // are the strides in shared memory
  uint32_t first;   // is the byte of the tile's first item, apart from that item's misalignment
  uint32_t joined;  // This many sides make a burst. With 0, items travel singly.
  uint32_t burst_lane_bits;      // count the threads that share a burst
  uint32_t bursts_at_once_bits;  // count the bursts of the first copy axis that are copied at once
  int32_t stretch[GP_SIDES];     // is what a step on each side adds to a burst's length
  int32_t back;  // is what a step adds to a burst's start, if the burst runs backwards
  uint32_t copy_units;
  gp_copy_axis copy_axes[GP_SIDES];
} gp_staging;

// The arguments of dense_rows_kernel. Lengths are in packs.
typedef struct {
  gp_grid grid;
  uint64_t rows;
  uint32_t rows_per_block, length, slice, member_bits;
} gp_dense_rows_args;

// The fields that short calls read come first, as such calls wait for each cache line of arguments.
typedef struct {
  gp_grid grid;
  uint32_t tile[GP_SIDES], last_tile[GP_SIDES];  // extents
  int64_t in_origin, out_origin;
  uint32_t is_aligned;      // All of the input's bursts are whole vectors.
  int64_t lowest, highest;  // of the input's offsets

  // Several threads share a line, and each has a slice of the line's items; see
  // kernel/line_threads.cuh.
  uint32_t slice, across_bits, member_bits;
  uint32_t reads_packs;
  uint32_t has_short_lines;  // Each line has one thread, which need join nothing.
  uint32_t folds_outer;      // the outer side is reduced too
  uint32_t joins_each_tile;  // so that a row has the same bits in one part as in several
  uint32_t writes_through;   // a scan's outputs are not staged
  uint32_t overlap;  // are the columns that a strip shares with the next; see kernel/scan.cuh
  uint32_t exclusive;

  // A line's tiles are shared out among parts, which a lookback joins; see kernel/box.cuh and
  // kernel/column_lookback.cuh.
  uint32_t tiles_per_line, tiles_per_part;
  uint32_t parts_ahead;  // to prefetch; 0: none
  uint32_t early_parts;  // prefetched while the first tickets are drawn
  uint32_t pace;
  uint32_t digit_bits;
  gp_fast_divisor strips, interleaved_stacks, parts_per_line;
  uint32_t line_digits, all_digits;

  gp_dimension side[GP_SIDES];
  gp_staging in;
  // The digits of a tile's number in its line, and then those of its stack's number.
  gp_digit digits[GP_MAX_DIMENSIONS];
  gp_staging out;

  // A second input's tile lies as the first's does, this many bytes on.
  uint32_t second_shift;
  // The second input has the first's strides, and so travels as the first does.
  uint32_t second_is_alike;
  uint64_t second_origin;
} gp_axes_args;

// The smaller kernel copies whole vectors of one array.
GP_CONSTANT bool gp_has_dense_rows_kernel(gp_sizes sizes) {
  return !sizes.fetches && !sizes.second && 16 % sizes.input == 0 && !sizes.is_rare;
}

GP_CONSTANT uint32_t gp_axis_reduce_variants(gp_sizes sizes, bool has_length) {
  (void)has_length;
  return 1U << GP_AXES_GENERAL | (uint32_t)gp_has_dense_rows_kernel(sizes) << GP_AXES_DENSE_ROWS;
}

GP_C_FUNCTION gpu_status gpu_internal_along_axes(struct gp_template *op, gpu_primitive primitive,
                                                 const gpu_view *view);

#endif  // PRIMITIVES_FAMILIES_AXES_ARGS_H_
