// Shares the lines of a tile out among its threads; see team.cuh.
#ifndef PRIMITIVES_AXES_TEAMS_H_
#define PRIMITIVES_AXES_TEAMS_H_

#include "primitives/axes/staging.h"

// A lane's few columns fill only a few banks. Returns a run, a little longer if need be, after
// which a warp's other lanes are in other banks.
static inline uint32_t gp_run_clear_of_banks(const gp_axes_args *args, uint32_t unit,
                                             uint32_t item_bytes) {
  const uint32_t row_bytes = args->tile[GP_ACROSS] * item_bytes;
  const uint32_t margin = item_bytes < 4 ? 2 : 0;  // a narrow row may start within a bank
  for (uint32_t run = args->run; run < args->run + 8 * unit; run += unit) {
    uint64_t nearest = GP_LINE_BYTES;
    for (uint32_t lane = 1; lane < 32U >> args->across_bits; ++lane) {
      const uint32_t apart = lane * run * row_bytes % GP_LINE_BYTES;
      nearest = gp_min(nearest, gp_min(apart, GP_LINE_BYTES - apart));
    }
    if (nearest >= row_bytes + margin) return run;
  }
  return args->run;
}

// Gives lines enough lanes to keep the threads busy, and to spread a warp's reads over the banks.
static inline void gp_form_teams(gp_axes_plan *plan, uint64_t slabs) {
  gp_axes_args *args = plan->args;
  const uint32_t item_bytes = plan->sizes.input;
  const uint32_t columns = args->tile[GP_ACROSS];
  const uint32_t length = args->tile[GP_ALONG];
  const uint64_t slab_bytes = (uint64_t)columns * args->side[GP_ALONG].extent * item_bytes;
  args->reads_packs = args->side[GP_ACROSS].extent == 1 && 16 % item_bytes == 0 &&
                      !plan->sizes.second && slab_bytes % 16 == 0 &&
                      (!plan->scans || plan->sizes.output_is_input);
  const uint32_t read_bytes = args->reads_packs ? 16 : 4;

  args->across_bits = gp_bits_to_reach(gp_min(columns, GP_AXES_THREADS));
  const uint32_t most_lanes = GP_AXES_THREADS >> args->across_bits;
  const uint64_t for_banks = gp_lowest_bit(slab_bytes | GP_LINE_BYTES) / GP_MOST_BANK_CONFLICTS /
                             gp_max(read_bytes, (uint64_t)columns * item_bytes);
  // To use the last quarter of its threads, a reduction would give up half of its tile.
  const uint64_t quarters_used = plan->scans ? 4 : 3;
  const uint64_t for_threads = gp_divide_up(quarters_used * most_lanes, 4 * slabs);
  args->lane_bits = gp_bits_to_reach(gp_min(gp_max(for_threads, for_banks), most_lanes));

  // Runs an odd number of reads apart start in different banks.
  const uint64_t unit = gp_max(read_bytes / gp_lowest_bit((uint64_t)columns * item_bytes), 1);
  const bool shares_a_warp = args->lane_bits > 0 && args->across_bits < 5;
  args->run = (uint32_t)((gp_divide_up(length, unit << args->lane_bits) | shares_a_warp) * unit);
  if (shares_a_warp && columns > 1 && item_bytes <= 4)
    args->run = gp_run_clear_of_banks(args, (uint32_t)unit, item_bytes);
}

#endif  // PRIMITIVES_AXES_TEAMS_H_
