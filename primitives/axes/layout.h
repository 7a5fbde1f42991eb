// The layout of calls along axes. How a contiguous row is cut into tiles, parts and runs follows
// from its length and types alone, and for a scan from an SM's shared memory. So do its bits.
#ifndef PRIMITIVES_AXES_LAYOUT_H_
#define PRIMITIVES_AXES_LAYOUT_H_

#include <string.h>

#include "primitives/axes/links.h"
#include "primitives/axes/tiles.h"

typedef struct {
  gp_sizes sizes;
  gpu_primitive primitive;
  uint32_t flags;
  bool commutes;
  const void *in;  // NULL unless it is an array. Its address never changes the order.
  const void *second;
  gp_device device;  // for scans alone
} gp_axes_work;

// The bytes of input that an item counts as. Where a scan widens to outputs wider than any built-in
// one, those fill its tiles and its slots, and so count instead.
static inline uint64_t gp_weight_of_item(gp_axes_work work) {
  const gp_sizes sizes = work.sizes;
  const bool has_wide_outputs = gp_is_scan(work.primitive) && sizes.output > sizeof(uint64_t);
  return gp_max(sizes.input + sizes.second, has_wide_outputs ? sizes.output : 0);
}

// Whether each of the input's strips starts and ends with a vector. A strip that runs backwards, or
// has gaps, is taken not to.
static inline bool gp_has_aligned_strips(const gp_axes_args *args, uint32_t item_bytes,
                                         uintptr_t addresses) {
  uint64_t offsets = (uint64_t)args->in_origin;
  uint64_t span = 1;
  uint64_t last_span = 1;
  for (uint32_t side = 0; side < GP_SIDES; ++side) {
    if (args->tile[side] == 1) continue;
    if (side >= args->in.joined) {
      offsets |= (uint64_t)args->side[side].in;
      continue;
    }
    if (args->side[side].in != (int64_t)span || last_span != span) return false;
    last_span = span * args->last_tile[side];
    span *= args->tile[side];
  }
  if (args->strips.count > 1)
    offsets |= (uint64_t)args->side[GP_ACROSS].in * (args->tile[GP_ACROSS] - args->overlap);
  for (uint32_t i = 0; i < args->all_digits; ++i) offsets |= (uint64_t)args->digits[i].in;
  return (gp_lowest_bit(offsets | span | last_span) * item_bytes | addresses) % 16 == 0;
}

static inline void gp_settle_tile(gp_axes_plan *plan, uintptr_t addresses) {
  gp_axes_args *args = plan->args;
  gp_stage_tile(plan);
  args->is_aligned = gp_has_aligned_strips(args, plan->sizes.input, addresses);
  if (!args->is_aligned) gp_stage_tile(plan);
  const gp_tiled_array in = gp_tiled_input(plan);
  const gp_tiled_array out = gp_tiled_output(args, plan->sizes);
  gp_plan_copy(&in, args->last_tile, &args->in);
  if (plan->scans && !args->writes_through) gp_plan_copy(&out, args->last_tile, &args->out);
  args->reads_packs &= args->in.pitch[GP_ALONG] == 1 &&
                       args->in.pitch[GP_OUTER] * (int64_t)plan->sizes.input % 16 == 0;
  const bool is_narrow_row = plan->is_row && plan->sizes.input < 4;
  const uint64_t most_items = is_narrow_row ? GP_SHORT_NARROW_ROW_ITEMS : GP_SHORT_LINE_ITEMS;
  args->has_short_lines = gp_holds_whole_lines(plan) && args->lane_bits == 0 &&
                          !args->reads_packs && !args->writes_through &&
                          args->side[GP_ALONG].extent - 1 < most_items;
  if (plan->input_bytes == 0) args->tile[GP_ALONG] = 0;
}

static inline gp_order gp_order_of(gp_axes_work work) {
  if (work.primitive == GPU_ARG_REDUCE) return GP_INDEXED_ORDER;
  if (work.primitive == GPU_REDUCE) return work.commutes ? GP_ANY_ORDER : GP_GIVEN_ORDER;
  return work.flags & GPU_REVERSE ? GP_REVERSE_ORDER : GP_GIVEN_ORDER;
}

static inline bool gp_is_large_sm(gp_device device) {
  return device.shared_bytes >= GP_AXES_LARGE_SM_BYTES;
}

static inline uint64_t gp_shared_bytes_of_block(gp_axes_work work) {
  if (gp_is_scan(work.primitive) && gp_is_large_sm(work.device)) {
    if (work.sizes.is_scaled) return GP_SCALED_SCAN_SHARED_BYTES;
    if (work.sizes.input >= 4 && work.sizes.value <= 16) return GP_AXES_LARGE_SHARED_BYTES;
  }
  return GP_AXES_SHARED_BYTES;
}

// `view` is sound.
static inline gp_axes_args gp_lay_out_axes(gp_axes_work work, const gpu_view *view,
                                           gp_launch *launch) {
  gp_axes_args args;
  memset(&args, 0, sizeof(args));
  const gp_sizes sizes = work.sizes;
  const bool scans = gp_is_scan(work.primitive);
  const gp_dimensions dimensions = gp_dimensions_of(view, scans, sizes.second > 0);
  const uint64_t input_bytes =
      gp_product(&dimensions.kept, 0) * gp_product(&dimensions.worked, 0) * gp_weight_of_item(work);
  const uint64_t most =
      gp_usual_tile_bytes(sizes) + gp_shared_bytes_of_block(work) - GP_AXES_SHARED_BYTES;
  const uint64_t budget =
      gp_min(gp_max(input_bytes / GP_AXES_WANTED_TILES, GP_AXES_LEAST_TILE_BYTES), most);
  gp_axes_plan plan = {
      &args, launch,     sizes,       scans, work.commutes, gp_is_large_sm(work.device),
      false, dimensions, input_bytes, most,  budget};
  gp_dimensions *rest = &plan.rest;
  if (input_bytes == 0) gp_drop_input(rest);
  const gp_reach reach = gp_reach_of(rest, false);
  args.lowest = -(int64_t)reach.below;
  args.highest = (int64_t)reach.above;
  gp_simplify(rest, gp_order_of(work));
  args.in_origin = rest->in_origin;
  args.out_origin = rest->out_origin;
  args.second_is_alike = rest->second_is_alike;
  args.second_origin = rest->second_origin;
  args.is_aligned = true;  // until the tile is cut
  args.exclusive = work.primitive == GPU_SCAN_EXCLUSIVE;

  gp_cut_tiles(&plan);
  args.joins_each_tile = plan.is_row && work.primitive == GPU_REDUCE;  // an index has no rounding
  uint64_t parts = 0;
  const uint64_t slots = gp_link_tiles(&plan, &parts);
  gp_settle_tile(&plan, (uintptr_t)work.in | (uintptr_t)work.second);
  launch->threads = GP_AXES_THREADS;
  args.grid = gp_launch_parts(gp_as_parts(parts), slots, sizes.value, launch);
  if (!scans) args.grid.scratch_bytes = sizeof(gp_scratch);  // to clear; see readers_clear()
  launch->flags |= GP_LAUNCH_GRANTS;
  return args;
}

// Equal segments. The CUDA header lays them out before they are checked, so any numbers must do.
static inline gp_axes_args gp_lay_out_rows(gp_axes_work work, const gpu_call *call,
                                           gp_launch *launch) {
  const uint64_t rows = gp_min(call->segments->count, GP_MOST_ITEMS);
  const int64_t shape[] = {(int64_t)rows,
                           (int64_t)(gp_min(call->n, GP_MOST_ITEMS) / gp_max(rows, 1))};
  const gpu_view view = {sizeof(gpu_view), 2, 2, shape, NULL, NULL, NULL};
  return gp_lay_out_axes(work, &view, launch);
}

// The room in a tile of an item that is alone in its strip, or follows a gap; see gp_pitch().
static inline uint64_t gp_most_room_of_item(uint32_t bytes) {
  return GP_FREE_GAP_BYTES + bytes * (1 + GP_SECTOR_BYTES / gp_lowest_bit(bytes | GP_SECTOR_BYTES));
}

// What serves any view of up to n items. With a caller's wide types, even the tallest tiles of a
// scan can be too short for a modest scratch.
static inline uint64_t gp_most_axes_scratch(gp_axes_work work, uint64_t n) {
  const gp_sizes sizes = work.sizes;
  const uint64_t modest = n * gp_weight_of_item(work) / GP_INPUT_PER_SCRATCH + GP_SCRATCH_ALLOWANCE;
  const uint64_t widest = gp_max(sizes.value, gp_max(sizes.input, sizes.output));
  if (!gp_is_scan(work.primitive) || widest <= sizeof(uint64_t)) return modest;
  const uint64_t room = gp_most_room_of_item(sizes.input) + gp_most_room_of_item(sizes.output);
  const uint64_t tiles = gp_max(n / (gp_usual_tile_bytes(sizes) / room),
                                GP_AXES_WANTED_TILES * room / gp_weight_of_item(work));
  return gp_max(modest, gp_slot_scratch_bytes(tiles, sizes.value));
}

// Likewise, any rows.
static inline uint64_t gp_most_rows_scratch(gp_sizes sizes, uint64_t n) {
  const uint64_t least_tile =
      gp_usual_tile_bytes(sizes) / 2 / (sizes.input + sizes.second + sizes.output);
  return gp_slot_scratch_bytes(n / least_tile, sizes.value);
}

#endif  // PRIMITIVES_AXES_LAYOUT_H_
