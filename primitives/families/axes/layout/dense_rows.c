// Which reductions dense_rows_kernel takes, and how it divides them.

#include "primitives/families/axes/layout/layout.h"
#include "primitives/families/axes/layout/tuning.h"
#include "primitives/families/tiling.h"

// The kernel takes aligned rows of whole vectors that fit in a tile. The rows must follow each
// other in memory, and so must their results.
bool gp_takes_dense_rows_kernel(const gp_work *work, const gp_axes_args *args) {
  if (work->scans || work->has_carry || !gp_has_dense_rows_kernel(work->sizes)) return false;
  const gp_side *along = &args->side[0];
  const gp_side *rows = &args->side[1];
  const bool has_vectors =
      args->reads_packs && args->in_bounds.is_aligned && args->tiles_per_line == 1;
  const bool is_matrix = args->along.side_bit == 1 && args->side[2].extent.count == 0;
  const bool runs_forward = along->stride.in == 1 && args->in_origin == 0 && args->out_origin == 0;
  const bool has_no_gaps =
      rows->extent.count == 0 || (rows->stride.in == along->extent.count && rows->stride.out == 1);
  return has_vectors && is_matrix && runs_forward && has_no_gaps;
}

gp_dense_rows_args gp_lay_out_dense_rows(const gp_work *work, const gp_axes_args *args,
                                         gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint64_t rows = work->n / args->along.extent;
  const uint32_t row_bytes = args->along.extent * sizes.input;
  launch->threads = (uint32_t)gp_max(GP_DENSE_ROWS_THREADS, 1U << args->member_bits);
  const uint32_t at_once = launch->threads >> args->member_bits;
  const uint64_t wanted_bytes =
      gp_min(GP_DENSE_ROWS_BLOCK_BYTES,
             rows * row_bytes / GP_DENSE_ROWS_WANTED_BLOCKS / work->device.multiprocessors);
  const uint32_t per_block = at_once * (uint32_t)gp_max(wanted_bytes / at_once / row_bytes, 1);
  launch->shared_bytes = (uint32_t)gp_min(per_block, rows) * row_bytes;
  return (gp_dense_rows_args){
      .grid = gp_launch_parts(gp_as_parts(gp_divide_up(rows, per_block)), 0, sizes.value, launch),
      .rows = rows,
      .rows_per_block = per_block,
      .length = row_bytes / 16,
      .slice = args->slice * sizes.input / 16,
      .member_bits = args->member_bits};
}
