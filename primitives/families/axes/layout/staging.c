// Lays a tile out in shared memory. A burst lies there as in its array, gaps and all, and at the
// same offset within a vector. So a burst moves in whole vectors whatever its address and its
// length.

#include "primitives/families/axes/layout/draft.h"

// One of a call's arrays, as a tile meets it.
typedef struct {
  int64_t stride[GP_SIDES];
  const uint32_t *tile;
  uint32_t item_bytes;
  uint32_t most_gap;              // within a burst, in items
  uint32_t least_abutting_bytes;  // shorter pieces are padded, to spread them over the banks
  bool is_aligned;                // every burst starts a vector
  bool may_repeat;                // two of the tile's items may have one place
} tiled_array;

// A scan of wide values has narrow strips of columns, to keep its scratch modest, and padding would
// take a third of its tile. A misaligned input needs the padding after all, which only a large SM
// has room for on top of a full tile.
static tiled_array tiled_input(const gp_axes_draft *draft) {
  const gp_axes_args *args = draft->args;
  const gp_sizes sizes = draft->sizes;
  const bool has_narrow_strips = draft->scans && sizes.value > 8 && args->writes_through;
  return (tiled_array){.stride = {args->side[0].in, args->side[1].in, args->side[2].in},
                       .tile = args->tile,
                       .item_bytes = sizes.input,
                       .most_gap = GP_FREE_GAP_BYTES / sizes.input,
                       .least_abutting_bytes = has_narrow_strips && draft->has_large_sm
                                                   ? (uint32_t)GP_SECTOR_BYTES
                                                   : (uint32_t)GP_CACHE_LINE_BYTES,
                       .is_aligned = args->is_aligned != 0,
                       .may_repeat = !draft->scans && !sizes.second};
}

static tiled_array tiled_output(const gp_axes_args *args, gp_sizes sizes) {
  return (tiled_array){.stride = {args->side[0].out, args->side[1].out, args->side[2].out},
                       .tile = args->tile,
                       .item_bytes = sizes.output,
                       .least_abutting_bytes = GP_CACHE_LINE_BYTES,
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
  while (is_burst && alike < GP_CACHE_LINE_BYTES && 4 * alike <= bytes) alike *= 2;
  uint64_t pitch = span + (may_abut ? 0 : gp_divide_up(16, array->item_bytes));
  pitch += ((uint64_t)stride - pitch) & (period(array, alike) - 1);
  return pitch + (may_abut && !array->is_aligned ? vector : 0);
}

// Joins as many as possible of the first `most` sides into a burst, and returns the burst's reach.
static gp_reach join_sides(const tiled_array *array, uint32_t most, gp_staging *to) {
  const gp_reach one_item = {0};
  gp_reach burst = one_item;
  uint32_t side = 0;
  for (; side < most; ++side) {
    if (array->tile[side] == 1) continue;
    const uint64_t step = gp_magnitude(array->stride[side]);
    const uint64_t span = burst.below + burst.above + 1;
    if (step > span + array->most_gap || (step < span && !array->may_repeat)) break;
    if (array->stride[side] < 0 && side != GP_ALONG) break;
    gp_extend(&burst, array->tile[side], array->stride[side]);
  }
  const uint64_t bytes = (burst.below + burst.above + 1) * array->item_bytes;
  to->joined = bytes < 16 ? 0 : side;
  return to->joined ? burst : one_item;
}

// Gives the tile a region from byte `start` on, and returns the bytes that its items span there.
static uint64_t stage(const tiled_array *array, bool has_bursts, uint32_t start, gp_staging *to) {
  const gp_reach burst = join_sides(array, has_bursts ? GP_SIDES : 0, to);
  uint64_t span = burst.below + burst.above + 1;
  for (uint32_t side = 0; side < GP_SIDES; ++side) {
    if (array->tile[side] == 1 || side < to->joined) {
      to->pitch[side] = array->tile[side] == 1 ? 0 : (int32_t)array->stride[side];
      continue;
    }
    const bool is_burst = span == burst.below + burst.above + 1;
    const uint64_t pitch = to->joined ? pitch_of(array, array->stride[side], span, is_burst) : span;
    to->pitch[side] = (int32_t)pitch;
    span += (array->tile[side] - 1) * pitch;
  }
  to->first = start + (uint32_t)gp_divide_up(burst.below * array->item_bytes, GP_CACHE_LINE_BYTES) *
                          GP_CACHE_LINE_BYTES;
  return span * array->item_bytes;
}

// Stages outputs that take the places of the items, at whatever offset within a vector the items
// are.
static gp_staging stage_over(const tiled_array *out, bool has_bursts, gp_staging in) {
  uint32_t alike = 0;
  while (has_bursts && alike < GP_SIDES &&
         (out->tile[alike] == 1 || out->stride[alike] == in.pitch[alike]))
    ++alike;
  join_sides(out, alike, &in);
  return in;
}

// The tile must be settled. Neighbouring threads take neighbours in the array, where they can.
static void schedule_copy(const tiled_array *array, const uint32_t *last_tile, gp_staging *to) {
  const gp_copy_axis none = {.base = gp_fast_divisor_of(1), .last_count = 1};
  uint64_t burst_items = 1;
  uint32_t copy_axes = 0;
  to->copy_units = 1;
  for (uint32_t side = 0; side < GP_SIDES; ++side) to->copy_axes[side] = none;
  for (uint32_t side = 0; side < GP_SIDES; ++side) {
    const bool is_in_burst = side < to->joined;
    to->stretch[side] = is_in_burst ? (int32_t)gp_magnitude(to->pitch[side]) : 0;
    burst_items += (uint64_t)(array->tile[side] - 1) * to->stretch[side];
    if (is_in_burst || array->tile[side] == 1) continue;
    const gp_copy_axis axis = {.base = gp_fast_divisor_of(array->tile[side]),
                               .last_count = last_tile[side],
                               .side_bit = 1U << side,
                               .pitch = to->pitch[side],
                               .stride = array->stride[side]};
    uint32_t at = copy_axes++;
    for (; at > 0 && gp_magnitude(axis.stride) < gp_magnitude(to->copy_axes[at - 1].stride); --at)
      to->copy_axes[at] = to->copy_axes[at - 1];
    to->copy_axes[at] = axis;
    to->copy_units *= array->tile[side];
  }
  to->back = to->joined > GP_ALONG && to->pitch[GP_ALONG] < 0 ? to->pitch[GP_ALONG] : 0;
  // A thread's bursts must lie alike within a vector, and so they are at least 16 apart.
  to->burst_lane_bits = gp_bits_to_reach(
      gp_max(gp_min(burst_items * array->item_bytes / 16, 1 << GP_LEAST_BURST_LANE_BITS),
             GP_AXES_THREADS >> gp_bits_to_reach(to->copy_units)));
  to->bursts_at_once_bits =
      gp_bits_to_reach(gp_min(to->copy_axes[0].base.count, GP_AXES_THREADS >> to->burst_lane_bits));
}

uint64_t gp_stage_tile(const gp_axes_draft *draft) {
  gp_axes_args *args = draft->args;
  gp_launch *launch = draft->launch;
  const gp_sizes sizes = draft->sizes;
  const tiled_array in = tiled_input(draft);
  uint64_t bytes = stage(&in, !sizes.fetches, 0, &args->in);
  launch->shared_bytes = GP_STAGED_BYTES(bytes + GP_CACHE_LINE_BYTES, 1);
  if (sizes.second) {
    args->second_shift = launch->shared_bytes;
    launch->shared_bytes *= 2;
    bytes *= 2;
  }
  if (!draft->scans || args->writes_through) return bytes;

  const tiled_array out = tiled_output(args, sizes);
  if (sizes.output_is_input) {
    args->out = stage_over(&out, !sizes.stores, args->in);
  } else {
    const uint64_t out_bytes = stage(&out, !sizes.stores, launch->shared_bytes, &args->out);
    launch->shared_bytes += GP_STAGED_BYTES(out_bytes + GP_CACHE_LINE_BYTES, 1);
    bytes += out_bytes;
  }
  return bytes;
}

// Whether each of the input's bursts starts and ends with a vector. A burst that runs backwards, or
// has gaps, is taken not to.
static bool has_aligned_bursts(const gp_axes_args *args, uint32_t item_bytes, uintptr_t addresses) {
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

void gp_schedule_copies(gp_axes_draft *draft, uintptr_t addresses) {
  gp_axes_args *args = draft->args;
  gp_stage_tile(draft);
  args->is_aligned = has_aligned_bursts(args, draft->sizes.input, addresses);
  if (!args->is_aligned) gp_stage_tile(draft);
  const tiled_array in = tiled_input(draft);
  const tiled_array out = tiled_output(args, draft->sizes);
  schedule_copy(&in, args->last_tile, &args->in);
  if (draft->scans && !args->writes_through) schedule_copy(&out, args->last_tile, &args->out);
}

uint64_t gp_pitch_of_strip(const gp_axes_draft *draft, uint32_t columns) {
  const tiled_array in = tiled_input(draft);
  return pitch_of(&in, draft->args->side[GP_ALONG].in, columns, true);
}
