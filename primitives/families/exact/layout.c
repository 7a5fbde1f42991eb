#include "primitives/families/exact/layout.h"

#include "primitives/families/tiling.h"

gp_exact_args gp_lay_out_exact(const gp_work *work, gpu_type out_type, gp_launch *launch) {
  const uint32_t item_bytes = work->sizes.input;
  const uint64_t chunks = gp_count_chunks(work->n * item_bytes, GP_EXACT_THREADS);
  const uint64_t resident = (uint64_t)work->device.multiprocessors * GP_EXACT_BLOCKS_PER_SM;
  const uint64_t waves =
      gp_divide_up(work->n, resident * GP_EXACT_THREADS * GP_EXACT_ITEMS_PER_THREAD);
  const uint32_t parts = gp_as_parts(gp_min(chunks, waves * resident));
  launch->threads = GP_EXACT_THREADS;
  launch->shared_bytes = item_bytes == 8 ? 0 : sizeof(double) * GP_EXACT_BINS * GP_EXACT_THREADS;
  const uint32_t cache_lines = GPU_EXACT_WORDS / GP_EXACT_WORDS_PER_CACHE_LINE;
  gp_exact_args args = {
      .grid = gp_launch_parts(parts, cache_lines, GP_CACHE_LINE_BYTES / 2, launch),
      .n = work->n,
      .out_type = out_type};
  args.grid.length_bytes = work->length_bytes;
  launch->blocks =
      (uint32_t)gp_min(work->length_bytes ? gp_min(parts, resident) : parts, GP_EXACT_MAX_BLOCKS);
  return args;
}

gp_exact_args gp_lay_out_exact_finish(gpu_type out_type, gp_launch *launch) {
  launch->threads = 32;
  return (gp_exact_args){.grid = gp_launch_parts(1, 0, 0, launch), .out_type = out_type};
}
