// Shares the lines of a tile out among its threads; see kernel/line_threads.cuh.

#include "primitives/families/axes/layout/draft.h"

// A member's few columns fill only a few banks. This returns a slice, a little longer if need be,
// that puts a warp's other members in other banks.
static uint32_t slice_clear_of_banks(const gp_axes_args *args, uint32_t unit, uint32_t item_bytes) {
  const uint32_t row_bytes = args->tile[GP_ACROSS] * item_bytes;
  const uint32_t margin = item_bytes < 4 ? 2 : 0;  // a narrow row may start within a bank
  for (uint32_t slice = args->slice; slice < args->slice + 8 * unit; slice += unit) {
    uint64_t nearest = GP_CACHE_LINE_BYTES;
    for (uint32_t lane = 1; lane < 32U >> args->across_bits; ++lane) {
      const uint32_t apart = lane * slice * row_bytes % GP_CACHE_LINE_BYTES;
      nearest = gp_min(nearest, gp_min(apart, GP_CACHE_LINE_BYTES - apart));
    }
    if (nearest >= row_bytes + margin) return slice;
  }
  return args->slice;
}

// Gives lines enough members to keep the threads busy, and to spread a warp's reads over the banks.
void gp_assign_line_threads(gp_axes_draft *draft, uint64_t planes) {
  gp_axes_args *args = draft->args;
  const uint32_t item_bytes = draft->sizes.input;
  const uint32_t columns = args->tile[GP_ACROSS];
  const uint32_t length = args->tile[GP_ALONG];
  const uint64_t plane_bytes = (uint64_t)columns * args->side[GP_ALONG].extent * item_bytes;
  args->reads_packs = args->side[GP_ACROSS].extent == 1 && 16 % item_bytes == 0 &&
                      !draft->sizes.second && plane_bytes % 16 == 0 &&
                      (!draft->scans || draft->sizes.output_is_input);
  const uint32_t read_bytes = args->reads_packs ? 16 : 4;

  args->across_bits = gp_bits_to_reach(gp_min(columns, GP_AXES_THREADS));
  const uint32_t most_members = GP_AXES_THREADS >> args->across_bits;
  const uint64_t for_banks = gp_lowest_bit(plane_bytes | GP_CACHE_LINE_BYTES) /
                             GP_MOST_BANK_CONFLICTS /
                             gp_max(read_bytes, (uint64_t)columns * item_bytes);
  // To use the last quarter of its threads, a reduction would give up half of its tile.
  const uint64_t quarters_used = draft->scans ? 4 : 3;
  const uint64_t for_threads = gp_divide_up(quarters_used * most_members, 4 * planes);
  args->member_bits = gp_bits_to_reach(gp_min(gp_max(for_threads, for_banks), most_members));

  // Slices an odd number of reads apart start in different banks.
  const uint64_t unit = gp_max(read_bytes / gp_lowest_bit((uint64_t)columns * item_bytes), 1);
  const bool shares_a_warp = args->member_bits > 0 && args->across_bits < 5;
  args->slice =
      (uint32_t)((gp_divide_up(length, unit << args->member_bits) | shares_a_warp) * unit);
  if (shares_a_warp && columns > 1 && item_bytes <= 4)
    args->slice = slice_clear_of_banks(args, (uint32_t)unit, item_bytes);
}
