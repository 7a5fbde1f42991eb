// The tuning constants that families share, each with its reason. A family's own are in its args.h
// and its layout. All were measured on an H100. Constants that divide the work also fix the order
// of float operations, so changing one changes the last bits of results.
#ifndef PRIMITIVES_DEVICE_TUNING_H_
#define PRIMITIVES_DEVICE_TUNING_H_

enum {
  // An H100 has this many SMs. Layouts that fix the bits use this number on every GPU, and all else
  // follows the gp_device.
  GP_TUNED_SMS = 132,

  // ---- Streams ----
  // A thread has this many 16-byte loads in flight.
  GP_STREAM_LOADS = 4,

  // ---- Slots ----
  // A short call's waits are over within this many polls. Each later poll follows a longer nap.
  GP_EAGER_POLLS = 4,
  GP_NAP_STEP_NANOSECONDS = 64,
  GP_LONGEST_NAP_NANOSECONDS = 2048,

  // ---- Tiles ----
  // A tile in shared memory has seven warps of workers, and one warp that talks to other blocks.
  GP_TILE_THREADS = 256,
  GP_TILE_WORKERS = GP_TILE_THREADS - 32,
  // Large inputs want few, large tiles, and enough of them on an SM that one is always loading.
  GP_TILE_BLOCKS_PER_SM = 4,
  GP_TUNED_WAVE_PARTS = GP_TUNED_SMS * GP_TILE_BLOCKS_PER_SM,
  GP_TILE_MAX_BYTES = 53 << 10,
  // A scan of scaled values can spend more on each tile than on its items, and spill besides.
  GP_SCALED_SCAN_BLOCKS_PER_SM = 3,
  GP_SCALED_SCAN_TILE_MAX_BYTES = 71 << 10,
  // Smaller inputs are cut into about this many tiles, to use every SM. The next constant is a
  // tile's least size.
  GP_TILE_WANTED_COUNT = 128,
  GP_TILE_MIN_BYTES = 12 << 10,
  // Up to this size one tile, which needs no ticket and no lookback, is quicker than several.
  GP_ONE_TILE_BYTES = 40 << 10,
  // A tile waits for its slowest predecessor, so none should have to wait for DRAM. Cache lines
  // that are prefetched further ahead than this, or than this share of the L2, are evicted before
  // their use.
  GP_PREFETCH_BYTES = 3 << 20,
  GP_L2_PER_PREFETCH = 16,
  // A call of tiles lets one part on each SM load at once. The rest of the first wave follow at so
  // many sixty-fourths of DRAM's peak rate: one rate for a scan that looks back, and one for other
  // work.
  GP_LOOKBACK_PACE = 38,
  GP_USUAL_PACE = 61,
  // The input may be in the L2, so slow DRAM must not make the waits long. It counts as this quick.
  GP_LEAST_PACED_BYTES_PER_SM_CLOCK = 12,
  // Bulk copies are slow unless both sides lie alike within a cache line.
  GP_CACHE_LINE_BYTES = 128,
  // A level of the lookback is as wide as a warp. Each level is one more addend for a float sum's
  // outputs.
  GP_LOOKBACK_DIGIT_BITS = 5,
  GP_LOOKBACK_LEVELS = 4,
  // Each recent group costs a warp's read. Together they cover the time that a group's total takes
  // to be passed up.
  GP_LOOKBACK_RECENT_GROUPS = 4,
};

// The 64-bit words of a slot, for tiles that do little but read, and so post in quick succession.
// Such a slot has whole sectors, and half a cache line if the scratch can afford it. With a whole
// cache line for each slot, a warp that polls would read too many lines.
#define GP_ROOMY_SLOT_WORDS(value_bytes, saves_scratch) \
  ((value_bytes) <= 32 && !(saves_scratch) ? 8 : ((value_bytes) + 15) / 16 * 4)

// The items that a thread has in flight from a source that is no array: about half a tile's.
#define GP_FETCH_BATCH(item_bytes) ((item_bytes) <= 8 ? 13 : (item_bytes) <= 16 ? 7 : 2)

// A value of over 32 bytes would spill, so its kernels have half the blocks on an SM, and twice the
// registers.
#define GP_BLOCKS_FOR_VALUE(blocks_per_sm, value_bytes) \
  ((value_bytes) > 32 ? (blocks_per_sm) / 2 : (blocks_per_sm))

#endif  // PRIMITIVES_DEVICE_TUNING_H_
