// A reduction's arguments, tuning and layout.
#ifndef PRIMITIVES_REDUCE_LAYOUT_H_
#define PRIMITIVES_REDUCE_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // With GP_STREAM_LOADS these keep 64 KiB in flight on each SM, which saturates DRAM, in a grid
  // that is resident at once and so suits every scheme.
  GP_REDUCE_THREADS = 512,
  GP_REDUCE_BLOCKS_PER_SM = 2,
  // Up to here, one block reads the input in less time than blocks take to finish together.
  GP_REDUCE_ONE_BLOCK_BYTES = 64 << 10,
  // Slot words that a finishing lane polls at once: all 264 f32 partials in one trip.
  GP_COLLECT_WORDS = 9,
  // The items that a warp of an ordered reduction has in flight. Its stretch is a multiple of this,
  // because a ragged step's loads wait for each other.
  GP_ORDERED_STEP = 256,
};

// A lane folds runs of this many neighbours. Longer ones need fewer shuffles and combines for each
// item, and more trips through the L1.
#define GP_ORDERED_RUN(value_bytes) ((value_bytes) <= 4 ? 2 : (value_bytes) <= 8 ? 4 : 8)

typedef struct {
  gp_grid grid;
  uint64_t n;
  uint64_t stretch;  // the items of each warp, where they are kept in order
} gp_reduce_args;

static inline gp_reduce_args gp_lay_out_reduce(gp_device device, gp_sizes sizes, uint64_t n,
                                               gp_launch *launch) {
  const uint64_t bytes = n * sizes.input;
  const uint64_t chunks = gp_divide_up(bytes, (uint64_t)GP_REDUCE_THREADS * GP_STREAM_LOADS * 16);
  const uint64_t resident =
      (uint64_t)device.multiprocessors * GP_BLOCKS_FOR_VALUE(GP_REDUCE_BLOCKS_PER_SM, sizes.value);
  const uint32_t parts =
      bytes <= GP_REDUCE_ONE_BLOCK_BYTES ? 1 : gp_as_parts(gp_min(chunks, resident));
  const uint64_t warps = (uint64_t)parts * GP_REDUCE_THREADS / 32;
  launch->threads = GP_REDUCE_THREADS;
  const gp_reduce_args args = {gp_launch_parts(parts, parts, sizes.value, launch), n,
                               gp_divide_up(n, warps * GP_ORDERED_STEP) * GP_ORDERED_STEP};
  return args;
}

#endif  // PRIMITIVES_REDUCE_LAYOUT_H_
