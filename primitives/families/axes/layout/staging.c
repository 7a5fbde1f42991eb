// Lays a tile out in shared memory. A burst lies there as in its array, gaps and all, and at the
// same offset within a vector. So a burst moves in whole vectors whatever its address and its
// length.

#include "primitives/families/axes/layout/draft.h"

typedef enum { LEAD, FOLLOWER, OUTPUT } array_role;

// One of a call's arrays, as a tile meets it.
typedef struct {
  const gp_axes_draft *draft;
  array_role role;
  uint32_t item_bytes;
  uint32_t most_gap;              // within a burst, in items
  uint32_t least_abutting_bytes;  // shorter pieces are padded, to spread them over the banks
  bool has_bursts;
  bool is_aligned;  // every burst starts a vector
  bool may_repeat;  // two of the tile's items may have one place
} tiled_array;

static const gp_side_order *order_in(const tiled_array *array) {
  const gp_axes_draft *draft = array->draft;
  return array->role == LEAD     ? &draft->by_input
         : array->role == OUTPUT ? &draft->by_output
                                 : &draft->by_follower;
}

static int64_t stride_in(const tiled_array *array, uint32_t side) {
  const gp_dimension *of_view = &array->draft->side[side];
  return array->role == LEAD     ? of_view->in
         : array->role == OUTPUT ? of_view->out
                                 : (int64_t)of_view->index;
}

static int32_t *pitch_in(const tiled_array *array, uint32_t side) {
  gp_offsets *stride = &array->draft->args->side[side].stride;
  return array->role == LEAD     ? &stride->staged_in
         : array->role == OUTPUT ? &stride->staged_out
                                 : &stride->staged_follower;
}

// Long pieces leave a warp too few of them to crowd the banks, unless the warp goes across them.
// Short pieces take a smaller step, or they would be mostly padding.
static uint32_t bank_step_in(const tiled_array *array, uint32_t side, uint64_t span) {
  const gp_axes_draft *draft = array->draft;
  if (span * array->item_bytes >= GP_UNCROWDED_BYTES && !draft->transposes) return 0;
  // The follower takes the lead's steps, where they keep its bursts alike within a vector.
  if (array->role == FOLLOWER && stride_in(array, side) * array->item_bytes % 16 != 0) return 0;
  const uint8_t step = (array->role == OUTPUT ? draft->out_bank_step : draft->in_bank_step)[side];
  return (uint32_t)gp_min(step, gp_max(gp_highest_bit(span * array->item_bytes), 16));
}

// Padding would take a third of a tile whose strips are narrow, as are those of bytes, and those
// that keep the scratch modest for a scan of wide values. A misaligned input needs the padding
// after all, which only a large SM has room for on top of a full tile.
static uint32_t least_abutting_bytes(const gp_axes_draft *draft) {
  if (!draft->has_large_sm) return GP_CACHE_LINE_BYTES;
  if (draft->scans && draft->sizes.value > 8 && draft->args->writes_through) return GP_SECTOR_BYTES;
  const bool is_strip_of_bytes = draft->sizes.input == 1 && gp_lines_are_neighbours(draft);
  return is_strip_of_bytes ? (uint32_t)GP_NARROWEST_STRIP_BYTES : (uint32_t)GP_CACHE_LINE_BYTES;
}

// An input counts as aligned until the tile is cut.
static tiled_array tiled_input(const gp_axes_draft *draft, array_role role) {
  const gp_sizes sizes = draft->sizes;
  return (tiled_array){
      .draft = draft,
      .role = role,
      .item_bytes = sizes.input,
      .most_gap = GP_FREE_GAP_BYTES / sizes.input,
      .least_abutting_bytes = least_abutting_bytes(draft),
      .has_bursts = !sizes.fetches,
      .is_aligned = true,
      .may_repeat = role == FOLLOWER || (!draft->args->reuses_tile && !sizes.second)};
}

static tiled_array tiled_output(const gp_axes_draft *draft) {
  return (tiled_array){.draft = draft,
                       .role = OUTPUT,
                       .item_bytes = draft->sizes.output,
                       .least_abutting_bytes = GP_CACHE_LINE_BYTES,
                       .has_bursts = !draft->sizes.stores,
                       .is_aligned = true};
}

// Strides that differ by a multiple of the period keep items at the same offset within `bytes`.
static uint64_t period(const tiled_array *array, uint64_t bytes) {
  return bytes / gp_lowest_bit(array->item_bytes | bytes);
}

// Returns the pitch from one piece of `span` items to the next. The two pieces share no vector.
// Copies are a tenth slower unless both sides lie alike within a cache line, which is worth some
// padding for long bursts.
static uint64_t pitch_of(const tiled_array *array, int64_t stride, uint64_t span, bool is_burst) {
  const uint64_t bytes = span * array->item_bytes;
  const uint64_t vector = period(array, 16);
  const bool may_abut = bytes >= array->least_abutting_bytes && 16 % array->item_bytes == 0 &&
                        (span | (uint64_t)stride) % vector == 0;
  uint64_t alike = 16;
  while (is_burst && alike < GP_CACHE_LINE_BYTES && 2 * period(array, 2 * alike) <= span)
    alike *= 2;
  uint64_t pitch = span + (may_abut ? 0 : gp_divide_up(16, array->item_bytes));
  pitch += ((uint64_t)stride - pitch) & (period(array, alike) - 1);
  return pitch + (may_abut && !array->is_aligned ? vector : 0);
}

// Returns the first odd multiple of `step` items that is at least `least`.
static uint64_t odd_multiple(uint64_t least, uint64_t step) {
  return (gp_divide_up(least, step) | 1) * step;
}

static uint64_t span_of(gp_reach burst) { return burst.below + burst.above + 1; }

// Joins the innermost sides into a burst, as long as they are among `allowed`.
static void join_sides(const tiled_array *array, gp_sides allowed, gp_staging *to) {
  const gp_side_order *order = order_in(array);
  gp_reach burst = {0};
  to->joined = 0;
  bool has_ended = false;
  for (uint32_t i = 0; i < order->count && array->has_bursts; ++i) {
    const uint32_t side = order->at[i];
    if (array->draft->tile[side] == 1) continue;
    const uint64_t step = gp_magnitude(stride_in(array, side));
    const uint64_t span = span_of(burst);
    const bool is_near = step <= span + array->most_gap && (step >= span || array->may_repeat);
    const bool crowds = bank_step_in(array, side, span) && step * array->item_bytes % 32 == 0;
    has_ended |= !is_near || crowds || !gp_has_side(allowed, side);
    if (has_ended && !(step == 0 && array->may_repeat)) continue;
    gp_extend(&burst, array->draft->tile[side], stride_in(array, side));
    to->joined |= 1U << side;
  }
  // A burst reads whole vectors however short it is, but writes its ends byte by byte.
  const bool travels_singly =
      !array->has_bursts ||
      (array->role == OUTPUT && span_of(burst) * array->item_bytes < GP_CACHE_LINE_BYTES);
  if (travels_singly) to->joined = 0;
  to->burst_items = travels_singly ? 0 : (uint32_t)span_of(burst);
  to->items_below = travels_singly ? 0 : (uint32_t)burst.below;
}

// Returns the pitch on a side that is outside the bursts, from one piece of `span` items to the
// next.
static uint64_t pitch_on(const tiled_array *array, uint32_t side, uint64_t span,
                         const gp_staging *of) {
  const uint32_t bank_step = bank_step_in(array, side, span);
  if (of->burst_items == 0)
    return bank_step ? odd_multiple(span, gp_max(4 / array->item_bytes, 1)) : span;
  if (bank_step) return odd_multiple(span + period(array, 16) - 1, bank_step / array->item_bytes);
  const int64_t stride = stride_in(array, side);
  const uint64_t pitch = pitch_of(array, stride, span, span == of->burst_items);
  // A misaligned input is padded after its tile is cut; see least_abutting_bytes().
  const bool has_room = array->is_aligned || array->draft->has_large_sm;
  if (array->role == OUTPUT || !gp_has_side(array->draft->crossed, side) || !has_room) return pitch;
  // banks.c has judged the stride, so the pitch may not be a rounder number than that. Very
  // short pieces are the exception, as their padding would leave the tile too few items.
  const uint64_t banks = period(array, GP_CACHE_LINE_BYTES);
  const uint64_t roundness = gp_max(gp_lowest_bit((uint64_t)stride | banks), period(array, 16));
  const bool pads = gp_lowest_bit(pitch | banks) > roundness && pitch >= 3 * roundness;
  return pitch + (pads ? roundness : 0);
}

// Gives the tile a region from byte `start` on, and returns the bytes that its items span there.
static uint64_t stage(const tiled_array *array, uint32_t start, gp_staging *to) {
  join_sides(array, UINT32_MAX, to);
  const gp_side_order *order = order_in(array);
  uint64_t span = gp_max(to->burst_items, 1);
  for (uint32_t i = 0; i < order->count; ++i) {
    const uint32_t side = order->at[i];
    const uint32_t extent = array->draft->tile[side];
    if (extent == 1 || gp_has_side(to->joined, side)) {
      *pitch_in(array, side) = extent == 1 ? 0 : (int32_t)stride_in(array, side);
      continue;
    }
    const uint64_t pitch = pitch_on(array, side, span, to);
    *pitch_in(array, side) = (int32_t)pitch;
    span += (extent - 1) * pitch;
  }
  const uint64_t bytes_below = (uint64_t)to->items_below * array->item_bytes;
  to->first =
      start + (uint32_t)gp_divide_up(bytes_below, GP_CACHE_LINE_BYTES) * GP_CACHE_LINE_BYTES;
  return span * array->item_bytes;
}

// Stages outputs that take the places of the items, at whatever offset within a vector the items
// are.
static void stage_over(const tiled_array *out, gp_axes_args *args) {
  gp_sides alike = 0;
  GP_FOR_EACH_SIDE(side, out->draft->worked | out->draft->kept) {
    gp_offsets *stride = &args->side[side].stride;
    stride->staged_out = stride->staged_in;
    alike |= (gp_sides)(stride->staged_in == stride_in(out, side)) << side;
  }
  join_sides(out, alike, &args->out);
}

static uint32_t region_of(uint64_t bytes) {
  return GP_STAGED_BYTES(bytes + GP_CACHE_LINE_BYTES, 1);
}

// Stages a follower whose items travel singly, from byte `start` on.
static void stage_as_lead(const gp_axes_draft *draft, uint32_t start) {
  gp_axes_args *args = draft->args;
  GP_FOR_EACH_SIDE(side, draft->worked | draft->kept)
    args->side[side].stride.staged_follower = args->side[side].stride.staged_in;
  args->follower = (gp_staging){.first = start + args->in.first};
}

// A follower's bursts can be very short in a tile that suits the lead. So an aligned follower
// travels singly if that takes less room, and any other if it has no bursts.
static uint64_t stage_arrays(const tiled_array *lead, const tiled_array *follower) {
  const gp_axes_draft *draft = lead->draft;
  gp_axes_args *args = draft->args;
  gp_launch *launch = draft->launch;
  uint64_t bytes = stage(lead, 0, &args->in);
  launch->shared_bytes = region_of(bytes);
  if (draft->sizes.second) {
    uint64_t of_follower = stage(follower, launch->shared_bytes, &args->follower);
    if (!follower->has_bursts || (follower->is_aligned && of_follower > bytes)) {
      stage_as_lead(draft, launch->shared_bytes);
      of_follower = bytes;
    }
    launch->shared_bytes += region_of(of_follower);
    bytes += draft->follower_repeats ? of_follower : bytes;
  }
  if (!draft->scans || args->writes_through || args->reuses_tile) return bytes;

  const tiled_array out = tiled_output(draft);
  const uint64_t out_bytes = stage(&out, launch->shared_bytes, &args->out);
  launch->shared_bytes += region_of(out_bytes);
  return bytes + out_bytes;
}

uint64_t gp_stage_tile(const gp_axes_draft *draft) {
  const tiled_array lead = tiled_input(draft, LEAD);
  const tiled_array follower = tiled_input(draft, FOLLOWER);
  return stage_arrays(&lead, &follower);
}

// Whether each of an input's bursts starts and ends with a vector. A burst that runs backwards, or
// has gaps, is taken not to.
static bool has_aligned_bursts(const tiled_array *array, const gp_staging *of, int64_t origin,
                               uintptr_t addresses) {
  const gp_side_order *order = order_in(array);
  uint64_t offsets = (uint64_t)origin;
  uint64_t span = 1;
  uint64_t last_span = 1;
  for (uint32_t i = 0; i < order->count; ++i) {
    const gp_side *side = &array->draft->args->side[order->at[i]];
    const int64_t stride = stride_in(array, order->at[i]);
    if (side->tiles.count > 1) offsets |= (uint64_t)stride * side->tile_step;
    if (side->extent.count == 1 || stride == 0) continue;
    if (!gp_has_side(of->joined, order->at[i])) {
      offsets |= (uint64_t)stride;
      continue;
    }
    if (stride != (int64_t)span || last_span != span) return false;
    last_span = span * side->last_extent;
    span *= side->extent.count;
  }
  return (gp_lowest_bit(offsets | span | last_span) * array->item_bytes | addresses) % 16 == 0;
}

// Neighbouring threads take neighbours in the array.
static gp_tour tour_of_items(const gp_axes_draft *draft, const gp_side_order *order) {
  return gp_plan_tour(draft, order, draft->worked | draft->kept,
                      (gp_party){.threads = GP_AXES_THREADS, .neighbours = 32});
}

static void schedule_copy(const tiled_array *array, gp_staging *to) {
  const gp_axes_draft *draft = array->draft;
  if (to->burst_items == 0) {
    to->tour = tour_of_items(draft, array->role == OUTPUT ? &draft->by_output : &draft->by_input);
    return;
  }
  const gp_sides outside = (draft->worked | draft->kept) & ~to->joined;
  const uint64_t vectors = gp_divide_up((uint64_t)to->burst_items * array->item_bytes, 16);
  to->burst_lane_bits = gp_bits_to_reach(
      gp_max(gp_min(vectors, 1 << GP_LEAST_BURST_LANE_BITS),
             GP_AXES_THREADS >> gp_bits_to_reach(gp_places_in_tile(draft, outside))));
  const gp_party party = {.threads = GP_AXES_THREADS >> to->burst_lane_bits,
                          .neighbours = 1,
                          .in_item_bytes = array->role == LEAD ? array->item_bytes : 0,
                          .follower_item_bytes = array->role == FOLLOWER ? array->item_bytes : 0,
                          .out_item_bytes = array->role == OUTPUT ? array->item_bytes : 0};
  to->tour = gp_plan_tour(draft, order_in(array), outside, party);
}

void gp_schedule_copies(gp_axes_draft *draft, uintptr_t addresses) {
  gp_axes_args *args = draft->args;
  gp_stage_tile(draft);
  tiled_array lead = tiled_input(draft, LEAD);
  tiled_array follower = tiled_input(draft, FOLLOWER);
  args->in_bounds.is_aligned = lead.is_aligned =
      has_aligned_bursts(&lead, &args->in, args->in_origin, addresses);
  if (draft->sizes.second) {
    follower.has_bursts = args->follower.burst_items > 0;
    args->follower_bounds.is_aligned = follower.is_aligned =
        has_aligned_bursts(&follower, &args->follower, args->follower_origin, addresses);
  }
  if (!lead.is_aligned || !follower.is_aligned) stage_arrays(&lead, &follower);
  schedule_copy(&lead, &args->in);
  if (draft->sizes.second) schedule_copy(&follower, &args->follower);
  if (!draft->scans || args->writes_through) return;
  const tiled_array out = tiled_output(draft);
  if (args->reuses_tile) stage_over(&out, args);
  schedule_copy(&out, &args->out);
}

uint64_t gp_pitch_of_strip(const gp_axes_draft *draft, uint32_t columns) {
  const tiled_array in = tiled_input(draft, LEAD);
  return pitch_of(&in, draft->side[0].in, columns, true);
}
