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

  // ---- Scratch ----
  // Enough for any reduction, so that a stream that only reduces allocates once.
  GP_MIN_SCRATCH_BYTES = 32 << 10,
  // Streams beyond this many take turns with the pool's blocks.
  GP_POOL_BLOCKS = 128,
};

#endif  // PRIMITIVES_TUNING_H_
