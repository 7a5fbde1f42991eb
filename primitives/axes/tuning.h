// The tuning of calls along axes, measured on an H100.
#ifndef PRIMITIVES_AXES_TUNING_H_
#define PRIMITIVES_AXES_TUNING_H_

enum {
  // ---- Tiles ----
  // For each of GP_AXES_BLOCKS_PER_SM blocks. A value for each thread comes off.
  GP_AXES_SHARED_BYTES = 46000,
  // Where an SM has this much, a scan of wide items takes larger ones, and is 1 to 4% quicker.
  GP_AXES_LARGE_SM_BYTES = 228 << 10,
  GP_AXES_LARGE_SHARED_BYTES = 54000,
  GP_SCALED_SCAN_SHARED_BYTES = 72000,  // there too, for each of its fewer blocks
  // Less work is cut into about this many tiles, but no smaller than this.
  GP_AXES_WANTED_TILES = 264,
  GP_AXES_LEAST_TILE_BYTES = 8 << 10,
  // Shared memory keeps up with DRAM while no more lanes than this meet in a bank.
  GP_MOST_BANK_CONFLICTS = 4,
  // Up to here a line costs more than its items do. A narrow row has ragged words to read besides.
  GP_SHORT_LINE_ITEMS = 12,
  GP_SHORT_NARROW_ROW_ITEMS = 24,

  // ---- Strips of columns ----
  // The columns of a scan's tile that does not hold all of their length. A few more save a second
  // strip, while its tiles stay tall enough.
  GP_STRIP_COLUMNS = 64,
  GP_WHOLE_COLUMNS = 86,
  GP_WHOLE_BYTES = 512,
  // An overlap is worked out twice. With fewer columns, the chains set the pace anyway.
  GP_LEAST_STRIP_PER_OVERLAP = 8,
  GP_LEAST_OVERLAPPED_COLUMNS = 256,
  // A product of floats below f64 has strips so narrow that a large overlap still saves a quarter.
  GP_LEAST_PRODUCT_STRIP_PER_OVERLAP = 3,
  // The width of a reduction's strips. Wider ones leave more to post for each item read, but share
  // fewer of their cache lines where those are not aligned.
  GP_STRIP_BYTES = 256,
  GP_UNALIGNED_STRIP_BYTES = 512,
  // Columns that would not fill two are one strip, if they are narrower than this.
  GP_LONE_STRIP_BYTES = 544,

  // ---- Parts and chains ----
  // A reduction's part has several tiles, for one ticket and one post. It has few, unless all such
  // parts run at once, and so cannot start late.
  GP_MOST_TILES_PER_PART = 4,
  GP_MOST_TILES_IN_ONE_WAVE = 16,
  GP_AXES_WANTED_PARTS = 1056,
  // With this many rows, one of a few tiles is quicker as one part than as a chain. A chain of no
  // more than these adds its links up one after another, as a part does its tiles.
  GP_LEAST_UNCHAINED_ROWS = 264,
  GP_MOST_UNCHAINED_TILES = 4,
  // Chains are woven, but for a scan's short ones. Too many at once would scatter the reads.
  GP_MOST_UNWOVEN_LINKS = 8,
  GP_MOST_WOVEN_STACKS = 256,
  // The widest level of a reduction's chain, however many lanes its team has to poll it.
  GP_MOST_REDUCE_DIGIT_BITS = 7,
  // As GP_PREFETCH_BYTES, but a link waits for more of its predecessors.
  GP_AXES_PREFETCH_BYTES = 9 << 19,
  // Slots take no more than this share of the input, plus the allowance.
  GP_INPUT_PER_SCRATCH = 64,
  GP_SCRATCH_ALLOWANCE = 512 << 10,

  // ---- Dense rows ----
  // Small blocks finish together, and an SM has so many that some are always loading.
  GP_DENSE_ROWS_THREADS = 64,
  GP_DENSE_ROWS_BLOCK_BYTES = 8 << 10,
  // Short work is spread over about this many.
  GP_DENSE_ROWS_WANTED_BLOCKS = 528,
};

#endif  // PRIMITIVES_AXES_TUNING_H_
