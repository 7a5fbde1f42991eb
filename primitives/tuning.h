// Every tuning constant, with its reason. Measured on an H100. Those that divide the work also fix
// the order of float operations, so changing one changes the last bits of results.
#ifndef PRIMITIVES_TUNING_H_
#define PRIMITIVES_TUNING_H_

enum {
  // ---- Reductions ----
  // Together these keep 64 KiB in flight on each SM, which saturates DRAM, in a grid that is
  // resident at once and so suits every scheme.
  GP_REDUCE_THREADS = 512,
  GP_REDUCE_LOADS = 4,
  GP_REDUCE_BLOCKS_PER_SM = 2,
  // Up to here, one block reads the input in less time than blocks take to finish together.
  GP_REDUCE_ONE_BLOCK_BYTES = 64 << 10,
  // Slot words that a finishing lane polls at once: all 264 f32 partials in one trip.
  GP_COLLECT_WORDS = 9,

  // ---- Exact sums ----
  // The same bytes in flight as a plain reduction, in blocks whose bins fit any GPU's shared
  // memory.
  GP_EXACT_THREADS = 256,
  GP_EXACT_BLOCKS_PER_SM = 4,
  GP_EXACT_BINS = 16,
  // A part is short enough that no bin can round.
  GP_EXACT_ITEMS_PER_THREAD = 1 << 13,

  // ---- Tiles ----
  // Seven warps of workers and one that talks to other blocks.
  GP_TILE_THREADS = 256,
  GP_TILE_WORKERS = GP_TILE_THREADS - 32,
  // Large inputs want few, large tiles, and enough of them on an SM that one is always loading.
  GP_TILE_BLOCKS_PER_SM = 4,
  GP_TILE_MAX_BYTES = 53 << 10,
  // A scan in one region does better with one more, above all between 8 and 64 MiB.
  GP_SCAN_BLOCKS_PER_SM = 5,
  // No run suits the banks for both narrow items and wide outputs, but this one nearly does.
  GP_WIDENING_RUN = 33,
  // Smaller inputs are cut into about this many tiles, to use every SM, but no smaller than this.
  GP_TILE_WANTED_COUNT = 128,
  GP_TILE_MIN_BYTES = 12 << 10,
  // Up to here one tile, which needs no ticket and no lookback, is quicker.
  GP_ONE_TILE_BYTES = 40 << 10,
  // A segmented reduction writes little, so a tile's fixed latencies would outweigh its transfers.
  // A block therefore takes a run of tiles, up to this many, for one ticket and one lookback.
  GP_MAX_TILES_PER_PART = 15,
  // A tile waits for its slowest predecessor, so none should have to wait for DRAM. Much further
  // ahead, and the lines are evicted before their use.
  GP_PREFETCH_BYTES = 3 << 20,

  // Eighths of the first wave that may be loading at once. Fewer leave DRAM idle.
  GP_PACE_EIGHTHS = 3,
  // Bulk copies are slow unless both sides lie alike within a cache line.
  GP_LINE_BYTES = 128,
  // A level of the lookback is as wide as a warp, and 7 levels cover any grid.
  GP_LOOKBACK_DIGIT_BITS = 5,
  GP_LOOKBACK_LEVELS = 7,
  // Each costs a warp's read; together they cover the time a group's total takes to be passed up.
  GP_LOOKBACK_RECENT_GROUPS = 4,

  // ---- Scratch ----
  // Enough for any reduction, so that a stream that only reduces allocates once.
  GP_MIN_SCRATCH_BYTES = 32 << 10,
  // The arena for captured calls. The kept part takes 32,768 f32 sums of 2^18 items. The reused
  // part
  // is for the graphs that are alive once that is spent.
  GP_ARENA_KEPT_BYTES = 16 << 20,
  GP_ARENA_REUSED_BYTES = 8 << 20,
  // How long the first capture waits for its clearing: a few time slices of a shared GPU.
  GP_ARENA_PATIENCE_MICROSECONDS = 10000,
};

#endif  // PRIMITIVES_TUNING_H_
