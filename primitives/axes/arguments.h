// What the host hands to the kernels that work along axes.
//
// A line is the items behind one result of a reduction, or one running total. A tile is a box of
// three sides, cut from three of the view's dimensions; it has one place in each of the others.
#ifndef PRIMITIVES_AXES_ARGUMENTS_H_
#define PRIMITIVES_AXES_ARGUMENTS_H_

#include "primitives/device/layout.h"

enum {
  GP_MAX_DIMENSIONS = 8,
  GP_AXES_THREAD_BITS = 8,
  GP_AXES_THREADS = 1 << GP_AXES_THREAD_BITS,
  // A block loads and works by turns, so an SM needs several.
  GP_AXES_BLOCKS_PER_SM = 4,
  // The least that the L2 reads from DRAM, or writes to it.
  GP_SECTOR_BYTES = 32,
  // Neighbouring threads copy at least a cache line of a strip.
  GP_LEAST_STRIP_LANE_BITS = 3,
};

// Whether a scan's strips can overlap. A macro, because kernels are compiled by the same rule.
#define GP_MAY_OVERLAP(sizes) ((sizes).output >= 4 && !(sizes).fetches && !(sizes).stores)

// The sides, as they usually lie in memory, innermost first. Lines run along the second. Rows have
// nothing across, and the columns of a matrix nothing outer.
enum { GP_ACROSS, GP_ALONG, GP_OUTER, GP_SIDES };

// Strides are in items.
typedef struct {
  uint64_t extent;
  int64_t in, out;
  uint64_t index;  // its stride in an arg-reduction's indices, or else in options.second
} gp_dimension;

// Takes a digit off a number below 2^31, with no division.
typedef struct {
  uint32_t count, multiplier, shift;
} gp_base;

// A digit of a tile's number, and what one more of it adds.
typedef struct {
  gp_base base;
  uint32_t side_bit;  // of the side that it runs along, or 0
  int64_t in, out;
  uint64_t index;
} gp_digit;

// A side that a copy steps along.
typedef struct {
  gp_base base;  // of a whole tile
  uint32_t last_count, side_bit;
  int32_t pitch;
  int64_t stride;
} gp_leg;

// How a tile lies in shared memory, and how it travels: in cells, which are strips or else items.
typedef struct {
  int32_t pitch[GP_SIDES];   // the strides there
  uint32_t first;            // the byte of its first item, but for that item's misalignment
  uint32_t joined;           // this many sides make a strip, which is copied in vectors; 0: none do
  uint32_t strip_lane_bits;  // the threads that share one
  uint32_t near_bits;        // the strips of the first leg that are copied at once
  int32_t stretch[GP_SIDES];  // what a step on each side adds to its length
  int32_t back;               // and a step along it to its start, if it runs backwards
  uint32_t cells;
  gp_leg legs[GP_SIDES];
} gp_staging;

// For dense_rows_kernel. Lengths are in packs.
typedef struct {
  gp_grid grid;
  uint64_t rows;
  uint32_t rows_per_block, length, run, lane_bits;
} gp_dense_rows_args;

// What short calls read comes first, as they wait for each cache line of it.
typedef struct {
  gp_grid grid;
  uint32_t tile[GP_SIDES], last_tile[GP_SIDES];  // extents
  int64_t in_origin, out_origin;
  uint32_t is_aligned;      // all of the input's strips are whole vectors
  int64_t lowest, highest;  // of the input's offsets

  // A team of lanes shares a line, each with a run of its items; see team.cuh.
  uint32_t run, across_bits, lane_bits;
  uint32_t reads_packs;
  uint32_t has_short_lines;  // each for one thread, which spares it the team's work
  uint32_t folds_outer;      // the outer side is reduced too
  uint32_t joins_each_tile;  // so that a row has the same bits in one part as in several
  uint32_t writes_through;   // a scan's outputs are not staged
  uint32_t overlap;          // the columns that a strip shares with the next; see scan.cuh
  uint32_t exclusive;

  // A line's tiles are shared out among parts, which form a chain; see box.cuh and chain.cuh.
  uint32_t tiles_per_line, tiles_per_part;
  uint32_t parts_ahead;  // to prefetch; 0: none
  uint32_t early_parts;  // prefetched while the first tickets are drawn
  uint32_t pace;
  uint32_t digit_bits;
  gp_base strips, woven_stacks, links;
  uint32_t line_digits, all_digits;

  gp_dimension side[GP_SIDES];
  gp_staging in;
  gp_digit digits[GP_MAX_DIMENSIONS];  // those of a tile's number in its line, then of its stack's
  gp_staging out;

  // A second input's tile lies as the first's does, this many bytes on.
  uint32_t second_shift;
  uint32_t second_is_alike;  // it has the same strides, and so travels alike too
  uint64_t second_origin;
} gp_axes_args;

#endif  // PRIMITIVES_AXES_ARGUMENTS_H_
