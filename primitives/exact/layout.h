// An exact sum's arguments, tuning and layout.
#ifndef PRIMITIVES_EXACT_LAYOUT_H_
#define PRIMITIVES_EXACT_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // The same bytes in flight as a plain reduction, in blocks whose bins fit any GPU's shared
  // memory.
  GP_EXACT_THREADS = 256,
  GP_EXACT_BLOCKS_PER_SM = 4,
  GP_EXACT_BINS = 16,
  // A part is short enough that no bin can round.
  GP_EXACT_ITEMS_PER_THREAD = 1 << 13,
  // As many as a word of the grid's total can count; see grid_total.cuh.
  GP_EXACT_MAX_BLOCKS = 1 << 13,
  // Additions to one cache line take turns, so that total is spread out.
  GP_EXACT_WORDS_PER_LINE = 4,
};

typedef struct {
  gp_grid grid;
  uint64_t n;
  gpu_type out_type;
} gp_exact_args;

static inline gp_exact_args gp_lay_out_exact(gp_device device, gp_sizes sizes, const gpu_call *call,
                                             const gpu_options *options, gp_launch *launch) {
  const uint64_t chunks =
      gp_divide_up(call->n * sizes.input, (uint64_t)GP_EXACT_THREADS * GP_STREAM_LOADS * 16);
  const uint64_t resident = (uint64_t)device.multiprocessors * GP_EXACT_BLOCKS_PER_SM;
  const uint64_t waves =
      gp_divide_up(call->n, resident * GP_EXACT_THREADS * GP_EXACT_ITEMS_PER_THREAD);
  const uint32_t parts = gp_as_parts(gp_min(chunks, waves * resident));
  launch->threads = GP_EXACT_THREADS;
  launch->shared_bytes = sizes.input == 8 ? 0 : sizeof(double) * GP_EXACT_BINS * GP_EXACT_THREADS;
  const uint32_t lines = GPU_EXACT_WORDS / GP_EXACT_WORDS_PER_LINE;
  gp_exact_args args = {gp_launch_parts(parts, lines, GP_LINE_BYTES / 2, launch), call->n,
                        call->out_type};
  args.grid.length_bytes = gp_length_bytes(options);
  launch->blocks =
      (uint32_t)gp_min(options->length ? gp_min(parts, resident) : parts, GP_EXACT_MAX_BLOCKS);
  return args;
}

#endif  // PRIMITIVES_EXACT_LAYOUT_H_
