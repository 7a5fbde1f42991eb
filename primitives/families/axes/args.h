// What the host hands to the kernels that work along axes.
//
// A line is the items behind one result of a reduction, or one running total. A tile is a box that
// is cut from the view, with a *side* in each of the view's dimensions.
//
// The input whose strides shape the tiles is the *lead*. If the operator has two inputs, the other
// is the *follower*. Whatever is named `in` here is the lead's.
#ifndef PRIMITIVES_FAMILIES_AXES_ARGS_H_
#define PRIMITIVES_FAMILIES_AXES_ARGS_H_

#include "primitives/device/kernels.h"

enum { GP_AXES_GENERAL, GP_AXES_DENSE_ROWS, GP_AXES_PAIRED_ROWS };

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
  // A thread polls up to this many slots of sections at once.
  GP_SECTIONS_AT_ONCE = 4,
  GP_PAIRED_ROWS_MOST_THREADS = 512,
  GP_PAIRED_ROWS_BLOCKS_PER_SM = 2,
};

// Whether a scan's strips of columns can overlap. This is a macro, because kernels are compiled by
// the same rule.
#define GP_MAY_OVERLAP(sizes) ((sizes).output >= 4 && !(sizes).fetches && !(sizes).stores)
// Whether a reduction's lines can have gp_sections.
#define GP_MAY_HAVE_SECTIONS(sizes) (!(sizes).commutes && !(sizes).second)

// Takes a digit off a number below 2^31, with no division.
typedef struct {
  uint32_t count, multiplier, shift;
} gp_fast_divisor;

// How far apart two places of a tile are, in items of each array.
typedef struct {
  int64_t in, out;
  uint64_t index;  // counts an arg-reduction's indices, or else the items of the follower
  int32_t staged_in, staged_out, staged_follower;  // in shared memory
} gp_offsets;

typedef struct {
  gp_fast_divisor extent;  // of any tile but the last
  uint32_t last_extent;
  gp_offsets stride;
  gp_fast_divisor tiles;
  uint32_t tile_step;  // is the extent, less any overlap
} gp_side;

// The sides whose coordinates are the digits of a number. Each side takes GP_SIDE_BITS bits, and
// the lowest digit's side comes first.
typedef uint32_t gp_digits;
enum { GP_SIDE_BITS = 3 };

// Equal steps along one side. Where there is no such side, side_bit is 0 and the extents are 1.
typedef struct {
  uint32_t side_bit, extent, last_extent;
  gp_offsets step;
} gp_course;

// A *tour* takes some threads to every place that some of a tile's sides span. The threads share
// its *legs* out. A leg's number gives its first place, and the leg goes on from there along the
// course, to every nth place. The digit of the course's side counts only up to that n.
typedef struct {
  uint32_t legs;
  gp_digits digits;
  gp_fast_divisor nth;
  gp_course course;
} gp_tour;

// How a tile lies in shared memory, and how it travels. Its unit of copying is a *burst*, which is
// a stretch of memory that is copied in vectors, or else a single item.
typedef struct {
  uint32_t first;   // is the byte of the tile's first item, apart from that item's misalignment
  uint32_t joined;  // has a bit for each side that lies within a burst
  uint32_t burst_items;      // of a whole tile, with their gaps. With 0, items travel singly.
  uint32_t items_below;      // are those that lie below the tile's first, as sides run backwards
  uint32_t burst_lane_bits;  // count the threads that share a burst
  gp_tour tour;
} gp_staging;

// The offsets within which an input lies.
typedef struct {
  uint32_t is_aligned;  // All of the input's bursts are whole vectors, and so stay within it.
  int64_t lowest, highest;
} gp_bounds;

// A field of a thread's index.
typedef struct {
  uint32_t shift, mask;
} gp_thread_field;

// An operator that keeps its operands in order needs a tile's items to follow each other in their
// line. In a permuted view those items can lie far apart. The line is then cut into *sections*, one
// for each place on its outer sides, so that a tile can hold parts of neighbouring sections.
typedef struct {
  uint32_t per_line;  // 0: lines have no sections
  uint32_t lines;
  // The parts from this one on have no tiles, and join sections. Each of a line's threads takes
  // per_member sections in a row.
  uint32_t first_part, member_bits, per_member;
  uint64_t first_slot;
  // The tiles' offsets in the output number the sections, so these lead from a line's number to its
  // result. At least two dimensions are worked.
  int64_t out_origin, kept_out[GP_MAX_DIMENSIONS - 2];
  uint32_t kept_extent[GP_MAX_DIMENSIONS - 2];
} gp_sections;

// Leads from the offset of any of a scan's outputs to the number of its line, which is where the
// line's `init` lies. The offset counts from the lowest output, and has a digit for each dimension.
// Doubles divide in far less code than integers do, and exactly for offsets below this limit.
#define GP_MOST_NUMBERED_OUTPUTS ((uint64_t)1 << 48)
typedef struct {
  double lowest_output, first_line;
  struct {
    double outputs, lines;
  } step[GP_MAX_DIMENSIONS];  // The longest step in the output comes first.
} gp_line_numbering;

// The arguments of dense_rows_kernel. Lengths are in packs.
typedef struct {
  gp_grid grid;
  uint64_t rows;
  uint32_t rows_per_block, length, slice, member_bits;
} gp_dense_rows_args;

// The arguments of paired_rows_kernel. A row's number has a digit for each kept dimension.
typedef struct {
  gp_grid grid;
  uint32_t length;
  bool second_leads, has_init_each;
  uint16_t follower_step;  // along a row, is 1 or 0
  gp_offsets origin;
  struct {
    gp_fast_divisor extent;
    gp_offsets stride;
  } kept[GP_MAX_DIMENSIONS - 1];
} gp_paired_rows_args;

// The fields that short calls read come first, as such calls wait for each cache line of arguments.
typedef struct {
  gp_grid grid;
  int64_t in_origin, out_origin;
  gp_bounds in_bounds;

  // Several threads share a line; see kernel/line_threads.cuh. Each takes a slice of the line's
  // items on the side `along`.
  uint32_t slice, across_bits, member_bits;
  gp_thread_field slice_number, first_strand;
  uint32_t reads_packs;
  uint32_t has_short_lines;  // Each line has one thread, which need join nothing.
  uint32_t groups_lines;     // Each thread takes several such lines at once, of one strand each.
  uint32_t joins_each_tile;  // so that a line has the same bits in one part as in several
  uint32_t writes_through;   // a scan's outputs are not staged
  uint32_t reuses_tile;      // a scan's outputs are staged in the places of their items
  uint32_t overlap;  // are the columns that a strip shares with the next; see kernel/scan.cuh
  uint16_t exclusive, has_init_each;

  // A line's tiles are shared out among parts, which a lookback joins; see kernel/box.cuh and
  // kernel/column_lookback.cuh.
  uint32_t tiles_per_line, tiles_per_part;
  uint32_t parts_ahead;  // to prefetch; 0: none
  uint32_t early_parts;  // prefetched while the first tickets are drawn
  gp_pace pace;
  uint32_t digit_bits;
  gp_fast_divisor interleaved_stacks, parts_per_line;
  uint32_t first_stack;  // Unless 0, a reduction's stacks go from this one down; see stream_part().
  // So many stacks in a row make a *band*, whose slots lie together. Only a band's last stack may
  // have fewer lines than a tile has room for.
  gp_fast_divisor stacks_per_band;
  uint32_t lines_per_band;
  gp_digits line_digits, stack_digits;  // of a tile's number in its line, and of its stack's number

  gp_course along;
  gp_staging in;
  gp_tour lines;
  union {
    gp_staging out;  // of a scan
    struct {
      // A reduction of several sides finds a line's items as *strands*, which run on the side
      // `along`. Where operands stay in order, each member takes its strands in a row.
      gp_tour strands;
      uint32_t strands_per_member;
      uint32_t has_short_strands;  // Those are several, of a few items each.
    };
  };
  gp_side side[GP_MAX_DIMENSIONS];

  union {
    gp_sections sections;
    struct {
      uint32_t second_leads;  // The lead is options.second, and `in` follows.
      int64_t follower_origin;
      gp_bounds follower_bounds;
      gp_staging follower;  // Items that travel singly lie as the lead's do.
    };
  };
  gp_line_numbering numbering;  // of a scan that has_init_each
} gp_axes_args;

// Counts the lines of a group; see kernel/line_group.cuh. Narrow items need the most, as they leave
// the least time for each line, and wide values leave no registers.
GP_CONSTANT int gp_lines_in_group(gp_sizes sizes, bool scans) {
  if (scans) return sizes.input < 4 && sizes.value <= 4 ? 4 : 1;
  if (sizes.input >= 8 || sizes.value > 32) return 1;
  return sizes.input < 4 && sizes.value <= 12 ? 4 : 2;
}

// The smaller kernel copies whole vectors of one array.
GP_CONSTANT bool gp_has_dense_rows_kernel(gp_sizes sizes) {
  return !sizes.fetches && !sizes.second && 16 % sizes.input == 0 && !sizes.is_rare;
}

GP_CONSTANT bool gp_has_paired_rows_kernel(gp_sizes sizes) {
  return sizes.second && sizes.commutes && !sizes.fetches;
}

GP_CONSTANT uint32_t gp_axis_reduce_variants(gp_sizes sizes, bool has_length) {
  (void)has_length;
  return 1U << GP_AXES_GENERAL | (uint32_t)gp_has_dense_rows_kernel(sizes) << GP_AXES_DENSE_ROWS |
         (uint32_t)gp_has_paired_rows_kernel(sizes) << GP_AXES_PAIRED_ROWS;
}

GP_C_FUNCTION gpu_status gpu_internal_along_axes(struct gp_template *op, gpu_primitive primitive,
                                                 const gpu_view *view);

#endif  // PRIMITIVES_FAMILIES_AXES_ARGS_H_
