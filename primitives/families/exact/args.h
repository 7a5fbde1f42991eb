// An exact sum's arguments and tuning.
#ifndef PRIMITIVES_FAMILIES_EXACT_ARGS_H_
#define PRIMITIVES_FAMILIES_EXACT_ARGS_H_

#include "primitives/device/sizes.h"

enum {
  // A block has as many bytes in flight as a plain reduction's, and its bins fit any GPU's shared
  // memory.
  GP_EXACT_THREADS = 256,
  GP_EXACT_BLOCKS_PER_SM = 4,
  GP_EXACT_BINS = 16,
  // A part is short enough that no bin can round.
  GP_EXACT_ITEMS_PER_THREAD = 1 << 13,
  // A word of the grid's total can count this many blocks; see grid_total.cuh.
  GP_EXACT_MAX_BLOCKS = 1 << 13,
  // Additions to one cache line wait for each other, so the grid's total is spread out.
  GP_EXACT_WORDS_PER_CACHE_LINE = 4,
};

typedef struct {
  gp_grid grid;
  uint64_t n;
  gpu_type out_type;
} gp_exact_args;

#endif  // PRIMITIVES_FAMILIES_EXACT_ARGS_H_
