// Lays a tile out in shared memory. A strip lies there as in its array, gaps and all, and at the
// same offset within a vector. So it moves in whole vectors whatever its address and its length.
#ifndef PRIMITIVES_AXES_STAGING_H_
#define PRIMITIVES_AXES_STAGING_H_

#include "primitives/axes/plan.h"

enum {
  // A gap within a sector is fetched anyway, so reading it is free.
  GP_FREE_GAP_BYTES = GP_SECTOR_BYTES,
};

static inline uint64_t gp_lowest_bit(uint64_t number) { return number & -number; }

// The power of two that first reaches `number`, as its exponent.
static inline uint32_t gp_bits_to_reach(uint64_t number) {
  uint32_t bits = 0;
  while ((uint64_t)1 << bits < number) ++bits;
  return bits;
}

static inline gp_base gp_base_of(uint64_t count) {
  const uint32_t shift = 31 + gp_bits_to_reach(gp_min(count, INT32_MAX));
  const gp_base base = {(uint32_t)count, (uint32_t)gp_divide_up((uint64_t)1 << shift, count),
                        shift};
  return base;
}

// One of a call's arrays, as a tile meets it.
typedef struct {
  int64_t stride[GP_SIDES];
  const uint32_t *tile;
  uint32_t item_bytes;
  uint32_t most_gap;              // within a strip, in items
  uint32_t least_abutting_bytes;  // shorter pieces are padded, to spread them over the banks
  bool is_aligned;                // every strip starts a vector
  bool may_repeat;                // two of the tile's items may have one place
} gp_tiled_array;

// A scan of wide values has narrow strips of columns, to keep its scratch modest, and padding would
// take a third of its tile. A misaligned input needs the padding after all, which only a large SM
// has room for on top of a full tile.
static inline gp_tiled_array gp_tiled_input(const gp_axes_plan *plan) {
  const gp_axes_args *args = plan->args;
  const gp_sizes sizes = plan->sizes;
  const bool has_narrow_strips = plan->scans && sizes.value > 8 && args->writes_through;
  const gp_tiled_array in = {
      {args->side[0].in, args->side[1].in, args->side[2].in},
      args->tile,
      sizes.input,
      GP_FREE_GAP_BYTES / sizes.input,
      (uint32_t)(has_narrow_strips && plan->has_large_sm ? (int)GP_SECTOR_BYTES
                                                         : (int)GP_LINE_BYTES),
      args->is_aligned != 0,
      !plan->scans && !sizes.second};
  return in;
}

static inline gp_tiled_array gp_tiled_output(const gp_axes_args *args, gp_sizes sizes) {
  const gp_tiled_array out = {{args->side[0].out, args->side[1].out, args->side[2].out},
                              args->tile,
                              sizes.output,
                              0,
                              GP_LINE_BYTES,
                              true,
                              false};
  return out;
}

// Strides that differ by a multiple of this keep items at the same offset within `bytes`.
static inline uint64_t gp_period(const gp_tiled_array *array, uint64_t bytes) {
  return bytes / gp_lowest_bit(array->item_bytes | bytes);
}

// From one piece of `span` items to the next. The two share no vector. Copies are a tenth slower
// unless both sides lie alike within a cache line, which is worth some padding for long strips.
static inline uint64_t gp_pitch(const gp_tiled_array *array, int64_t stride, uint64_t span,
                                bool is_strip) {
  const uint64_t bytes = span * array->item_bytes;
  const uint64_t vector = gp_period(array, 16);
  const bool may_abut = bytes >= array->least_abutting_bytes && 16 % array->item_bytes == 0 &&
                        (span | (uint64_t)stride) % vector == 0;
  uint64_t alike = 16;
  while (is_strip && alike < GP_LINE_BYTES && 4 * alike <= bytes) alike *= 2;
  uint64_t pitch = span + (may_abut ? 0 : gp_divide_up(16, array->item_bytes));
  pitch += ((uint64_t)stride - pitch) & (gp_period(array, alike) - 1);
  return pitch + (may_abut && !array->is_aligned ? vector : 0);
}

// Joins as many as it can of the first `most` sides, and returns the strip's reach.
static inline gp_reach gp_join_sides(const gp_tiled_array *array, uint32_t most, gp_staging *to) {
  const gp_reach one_item = {0, 0};
  gp_reach strip = one_item;
  uint32_t side = 0;
  for (; side < most; ++side) {
    if (array->tile[side] == 1) continue;
    const uint64_t step = gp_magnitude(array->stride[side]);
    const uint64_t span = strip.below + strip.above + 1;
    if (step > span + array->most_gap || (step < span && !array->may_repeat)) break;
    if (array->stride[side] < 0 && side != GP_ALONG) break;
    gp_extend(&strip, array->tile[side], array->stride[side]);
  }
  const uint64_t bytes = (strip.below + strip.above + 1) * array->item_bytes;
  to->joined = bytes < 16 ? 0 : side;
  return to->joined ? strip : one_item;
}

// Gives the tile a region from byte `start` on, and returns the bytes that its items span there.
static inline uint64_t gp_stage(const gp_tiled_array *array, bool has_strips, uint32_t start,
                                gp_staging *to) {
  const gp_reach strip = gp_join_sides(array, has_strips ? GP_SIDES : 0, to);
  uint64_t span = strip.below + strip.above + 1;
  for (uint32_t side = 0; side < GP_SIDES; ++side) {
    const bool is_strip = span == strip.below + strip.above + 1;
    const uint64_t pitch = to->joined ? gp_pitch(array, array->stride[side], span, is_strip) : span;
    to->pitch[side] = array->tile[side] == 1 ? 0
                      : side < to->joined    ? (int32_t)array->stride[side]
                                             : (int32_t)pitch;
    if (side >= to->joined) span += (array->tile[side] - 1) * pitch;
  }
  to->first = start + (uint32_t)gp_divide_up(strip.below * array->item_bytes, GP_LINE_BYTES) *
                          GP_LINE_BYTES;
  return span * array->item_bytes;
}

// For outputs that take the places of the items, at whatever offset within a vector those are.
static inline gp_staging gp_stage_over(const gp_tiled_array *out, bool has_strips, gp_staging in) {
  uint32_t alike = 0;
  while (has_strips && alike < GP_SIDES &&
         (out->tile[alike] == 1 || out->stride[alike] == in.pitch[alike]))
    ++alike;
  gp_join_sides(out, alike, &in);
  return in;
}

// Once the tile is settled. Neighbouring threads take neighbours in the array, where they can.
static inline void gp_plan_copy(const gp_tiled_array *array, const uint32_t *last_tile,
                                gp_staging *to) {
  const gp_leg none = {gp_base_of(1), 1, 0, 0, 0};
  uint64_t strip_items = 1;
  uint32_t legs = 0;
  to->cells = 1;
  for (uint32_t side = 0; side < GP_SIDES; ++side) to->legs[side] = none;
  for (uint32_t side = 0; side < GP_SIDES; ++side) {
    const bool is_in_strip = side < to->joined;
    to->stretch[side] = is_in_strip ? (int32_t)gp_magnitude(to->pitch[side]) : 0;
    strip_items += (uint64_t)(array->tile[side] - 1) * to->stretch[side];
    if (is_in_strip || array->tile[side] == 1) continue;
    const gp_leg leg = {gp_base_of(array->tile[side]), last_tile[side], 1U << side, to->pitch[side],
                        array->stride[side]};
    uint32_t at = legs++;
    for (; at > 0 && gp_magnitude(leg.stride) < gp_magnitude(to->legs[at - 1].stride); --at)
      to->legs[at] = to->legs[at - 1];
    to->legs[at] = leg;
    to->cells *= array->tile[side];
  }
  to->back = to->joined > GP_ALONG && to->pitch[GP_ALONG] < 0 ? to->pitch[GP_ALONG] : 0;
  // A thread's strips must lie alike within a vector, and so they are at least 16 apart.
  to->strip_lane_bits = gp_bits_to_reach(
      gp_max(gp_min(strip_items * array->item_bytes / 16, 1 << GP_LEAST_STRIP_LANE_BITS),
             GP_AXES_THREADS >> gp_bits_to_reach(to->cells)));
  to->near_bits =
      gp_bits_to_reach(gp_min(to->legs[0].base.count, GP_AXES_THREADS >> to->strip_lane_bits));
}

// Sets args->in and args->out, and the launch's shared memory. Returns the bytes that the items and
// outputs span there, which leaves out what alignment adds.
static inline uint64_t gp_stage_tile(const gp_axes_plan *plan) {
  gp_axes_args *args = plan->args;
  gp_launch *launch = plan->launch;
  const gp_sizes sizes = plan->sizes;
  const gp_tiled_array in = gp_tiled_input(plan);
  uint64_t bytes = gp_stage(&in, !sizes.fetches, 0, &args->in);
  launch->shared_bytes = GP_STAGED_BYTES(bytes + GP_LINE_BYTES, 1);
  if (sizes.second) {
    args->second_shift = launch->shared_bytes;
    launch->shared_bytes *= 2;
    bytes *= 2;
  }
  if (!plan->scans || args->writes_through) return bytes;

  const gp_tiled_array out = gp_tiled_output(args, sizes);
  if (sizes.output_is_input) {
    args->out = gp_stage_over(&out, !sizes.stores, args->in);
  } else {
    const uint64_t out_bytes = gp_stage(&out, !sizes.stores, launch->shared_bytes, &args->out);
    launch->shared_bytes += GP_STAGED_BYTES(out_bytes + GP_LINE_BYTES, 1);
    bytes += out_bytes;
  }
  return bytes;
}

#endif  // PRIMITIVES_AXES_STAGING_H_
