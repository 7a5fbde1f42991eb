// Which reductions paired_rows_kernel takes, and how it divides them. The kernel has an order of
// operations of its own, so the choice may depend only on a row's length and its strides.

#include "primitives/families/axes/layout/draft.h"
#include "primitives/families/axes/layout/layout.h"
#include "primitives/families/tiling.h"

bool gp_lay_out_paired_rows(const gp_work *work, const gpu_view *view, gp_paired_rows_args *args,
                            gp_launch *launch) {
  if (work->scans || work->n == 0 || !gp_has_paired_rows_kernel(work->sizes)) return false;
  gp_dimensions all;
  gp_list_dimensions(view, false, true, &all);
  gp_simplify(&all, GP_ANY_ORDER);
  const gp_dimension row = all.worked.at[0];
  if (all.worked.count != 1 || row.in != 1 || row.index > 1) return false;
  const uint64_t bytes = row.extent * work->sizes.input;
  if (bytes < GP_LEAST_PAIRED_ROW_BYTES || bytes > GP_MOST_PAIRED_ROW_BYTES) return false;

  *args = (gp_paired_rows_args){
      .grid = gp_launch_parts(gp_as_parts(gp_product(&all.kept)), 0, work->sizes.value, launch),
      .length = (uint32_t)row.extent,
      .second_leads = all.second_leads,
      .has_init_each = work->has_init_each,
      .follower_step = (uint16_t)row.index,
      .origin = {.in = all.in_origin, .out = all.out_origin, .index = all.follower_origin}};
  for (uint32_t i = 0; i < all.kept.count; ++i) {
    const gp_dimension kept = all.kept.at[i];
    args->kept[i].extent = gp_fast_divisor_of(kept.extent);
    args->kept[i].stride = (gp_offsets){.in = kept.in, .out = kept.out, .index = kept.index};
  }
  launch->threads =
      (uint32_t)gp_min(gp_max(gp_highest_bit(bytes / GP_PAIRED_ROW_BYTES_PER_THREAD), 32),
                       GP_PAIRED_ROWS_MOST_THREADS);
  return true;
}
