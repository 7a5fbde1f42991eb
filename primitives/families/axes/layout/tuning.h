// The tuning of calls along axes, measured on an H100.
#ifndef PRIMITIVES_FAMILIES_AXES_LAYOUT_TUNING_H_
#define PRIMITIVES_FAMILIES_AXES_LAYOUT_TUNING_H_

#include "primitives/device/tuning.h"

enum {
  // ---- Tiles ----
  // Each of GP_AXES_BLOCKS_PER_SM blocks has this much shared memory, less a value for each thread.
  GP_AXES_SHARED_BYTES = 46000,
  // Where an SM has this much, a scan can take larger tiles, and is then 1 to 4% quicker.
  GP_AXES_LARGE_SM_BYTES = 228 << 10,
  GP_AXES_LARGE_SHARED_BYTES = 54000,
  // On such an SM, each of the fewer blocks of a scaled scan has this much.
  GP_SCALED_SCAN_SHARED_BYTES = 72000,
  // Less work is cut into about this many tiles. The next constant is a tile's least size.
  GP_AXES_WANTED_TILES = 2 * GP_TUNED_SMS,
  GP_AXES_LEAST_TILE_BYTES = 8 << 10,
  // Repeats take no room, so a reduction's tile may have up to this many items with them. Less work
  // is cut into about as many tiles as the next constant says.
  GP_MOST_ITEMS_WITH_REPEATS = 64 << 10,
  GP_WANTED_TILES_WITH_REPEATS = 3 * GP_TUNED_SMS,
  // Shared memory keeps up with DRAM while no more lanes than this meet in a bank, if each reads a
  // word.
  GP_MOST_BANK_CONFLICTS = 4,
  // Up to this length a line costs more than its items do. A narrow row has ragged words to read
  // besides.
  GP_SHORT_LINE_ITEMS = 12,
  GP_SHORT_NARROW_ROW_ITEMS = 24,

  // Lanes that go along pieces of this many bytes meet too few other pieces to crowd the banks.
  GP_UNCROWDED_BYTES = 1024,
  // Starting a leg of a tour takes as long as this many steps, and a slice as this many items.
  GP_STEPS_TO_START_A_LEG = 4,
  GP_ITEMS_TO_START_A_SLICE = 8,

  // ---- Stretches ----
  // A stretch of this length moves about as well as any longer one.
  GP_LONG_STRETCH_BYTES = 512,
  // A stretch of this length costs less than the lookback that longer ones would need.
  GP_FAIR_STRETCH_BYTES = 256,
  // A stretch of fewer bytes than this costs more than to join a line's sections does, unless the
  // sections are so many that each is shorter than the next constant's count of such stretches.
  GP_LEAST_STRETCH_WITHOUT_SECTIONS = 128,
  GP_LEAST_STRETCHES_IN_A_SECTION = 32,
  // A stretch of the output costs this many times what one of the input does, as the L2 is slow
  // with a sector that is written in parts.
  GP_OUTPUT_STRETCH_WEIGHT = 2,
  // Lines of this many bytes have so few results that they may be written in any order.
  GP_SCATTERING_LINE_BYTES = 128,
  // A tile that transposes longer lines than this has too few of them to spare room for outputs.
  GP_MOST_RESTAGED_LINE_ITEMS = 64,

  // ---- Strips of columns ----
  // A scan's tile has this many columns if it does not hold their whole length. A few more columns
  // can save a second strip, while the tiles stay tall enough.
  GP_STRIP_COLUMNS = 64,
  GP_WHOLE_COLUMNS = 86,
  GP_WHOLE_BYTES = 512,
  // An overlap is worked out twice. In narrower strips than this, the lookbacks set the pace
  // anyway.
  GP_LEAST_STRIP_PER_OVERLAP = 8,
  GP_LEAST_OVERLAPPED_COLUMNS = 256,
  // A product of floats below f64 has strips so narrow that a large overlap still saves a quarter.
  GP_LEAST_PRODUCT_STRIP_PER_OVERLAP = 3,
  // The width of a reduction's strips. Wider strips leave more to post for each item read, but
  // share fewer of their cache lines where those are not aligned.
  GP_STRIP_BYTES = 256,
  GP_UNALIGNED_STRIP_BYTES = 512,
  // A reduction gives its parts more tiles, rather than have narrower strips than this.
  GP_NARROWEST_STRIP_BYTES = 64,
  // Until then its strips narrow, if a part would need more tiles than this for a modest scratch.
  GP_USUAL_TILES_PER_POST = 2,
  // Columns that would not fill two strips are one strip, if together they are narrower than this.
  GP_LONE_STRIP_BYTES = 544,

  // ---- Parts and lookbacks ----
  // A reduction's part has several tiles, for one ticket and one post. A part has few tiles, unless
  // all such parts run at once, and so cannot start late.
  GP_MOST_TILES_PER_PART = 4,
  GP_MOST_TILES_IN_ONE_WAVE = 16,
  GP_AXES_WANTED_PARTS = 8 * GP_TUNED_SMS,
  // With this many stacks, a stack of a few tiles is quicker as one part than as several. A short
  // lookback adds its parts up one after another, as a part does its tiles, so the bits are the
  // same.
  GP_LEAST_UNSPLIT_STACKS = 2 * GP_TUNED_SMS,
  GP_MOST_UNSPLIT_TILES = 4,
  // Stacks are interleaved, unless they are a scan's and have no more parts than this. Too many
  // stacks at once would scatter the reads.
  GP_MOST_UNINTERLEAVED_PARTS = 8,
  GP_MOST_INTERLEAVED_STACKS = 256,
  // The widest level of a reduction's lookback, however many threads a line has to poll the level.
  GP_MOST_REDUCE_DIGIT_BITS = 7,
  // A scan prefetches so many halves of gp_prefetch_bytes() ahead, as here a part waits for more of
  // its predecessors.
  GP_AXES_PREFETCH_HALVES = 3,
  // Slots take no more than this share of the input, plus the allowance.
  GP_INPUT_PER_SCRATCH = 64,
  GP_SCRATCH_ALLOWANCE = 512 << 10,

  // ---- Paired rows ----
  // Shorter rows do better several to a tile, and a few longer ones would leave SMs idle.
  GP_LEAST_PAIRED_ROW_BYTES = 1 << 10,
  GP_MOST_PAIRED_ROW_BYTES = 128 << 10,
  GP_PAIRED_ROW_BYTES_PER_THREAD = 128,

  // ---- Dense rows ----
  // Small blocks finish together, and an SM has so many that some are always loading.
  GP_DENSE_ROWS_THREADS = 64,
  GP_DENSE_ROWS_BLOCK_BYTES = 8 << 10,
  // Short work is spread over about this many blocks for each SM.
  GP_DENSE_ROWS_WANTED_BLOCKS = 4,
};

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_TUNING_H_
