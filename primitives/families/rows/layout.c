#include "primitives/families/rows/layout.h"

#include <stdlib.h>

#include "primitives/families/tiling.h"

static uint64_t knob(const char *name, uint64_t usual) {
  const char *given = getenv(name);
  return given ? (uint64_t)atoll(given) : usual;
}

enum {
  // With a workspace's front, the slots then take under 2% of the input.
  INPUT_PER_SLOT = 58,
  POSITION_BITS = 12,
};

typedef struct {
  uint32_t columns, team_threads, teams;
} strip_shape;

// Cuts the width into even strips of up to `most` columns, in whole sectors if there are several.
static strip_shape shape_strips(const gp_work *work, uint64_t width, uint32_t most,
                                uint32_t in_thread) {
  const uint64_t strips = gp_divide_up(width, most);
  const uint64_t unit = gp_min(gp_max(knob("UNIT", 64) / work->sizes.input, in_thread), most);
  const uint64_t even = gp_divide_up(gp_divide_up(width, strips), unit) * unit;
  const uint32_t columns = (uint32_t)gp_min(gp_min(even, most), width);
  const uint32_t team_threads = (uint32_t)gp_divide_up(columns, in_thread);
  return (strip_shape){columns, team_threads, GP_ROWS_THREADS / team_threads};
}

// The spans and the slices fix the bits, so they follow from the width and the types alone.
static uint32_t cut_spans(const gp_work *work, uint32_t in_thread, gp_rows_args *args) {
  const gp_sizes sizes = work->sizes;
  const uint64_t input_bytes = sizes.input * (work->scans && sizes.second && args->shares_second == false ? 2 : 1);
  const uint64_t least_span = gp_divide_up(sizes.value, 4) * 8 * INPUT_PER_SLOT / sizes.input;
  (void)input_bytes;
  const uint32_t most = (uint32_t)gp_min(gp_max(knob("STRIP", work->scans ? 128 : 256) / sizes.input, in_thread), GP_ROWS_THREADS);
  const strip_shape shape = shape_strips(work, args->width, most, in_thread);
  args->slice_bits = (uint32_t)knob("SLICE", work->scans ? 3 : 4);
  const uint64_t slices = gp_min(shape.teams * knob("R", 1), 256);
  while (slices << args->slice_bits < least_span && knob("FREE", 0) == 0) ++args->slice_bits;
  args->span_rows = slices << args->slice_bits;
  return shape.columns;
}

static bool has_whole_vectors(const gp_rows_args *args, uint32_t in_thread) {
  const int32_t second_pitch = args->shares_second ? 0 : args->second_pitch;
  return (args->width | args->pitch | args->out_pitch | second_pitch) % in_thread == 0;
}

gp_variant gp_lay_out_rows(const gp_work *work, uintptr_t addresses, gp_rows_args *args,
                           gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint32_t several = gp_columns_in_thread(sizes, work->scans);
  const bool spreads = knob("SPREAD", 1);
  const uint32_t columns = cut_spans(work, (uint32_t)args->width % several == 0 || spreads ? several : 1, args);
  const gp_variant variant = several == 1 ? GP_ROWS_ONE_COLUMN
                             : addresses % 16 == 0 && has_whole_vectors(args, several) ? GP_ROWS_VECTORS
                             : spreads ? GP_ROWS_SPREAD : GP_ROWS_ONE_COLUMN;
  const strip_shape shape = shape_strips(work, args->width, columns, variant == GP_ROWS_ONE_COLUMN ? 1 : several);
  const uint64_t strips = gp_divide_up(args->width, shape.columns);
  args->strips = (uint32_t)strips;
  args->strip_columns = shape.columns;
  args->team_threads = shape.team_threads;
  args->teams = shape.teams;

  const uint64_t wanted = gp_divide_up(knob("PARTS", GP_TUNED_WAVE_PARTS), strips);
  const uint64_t even_share = (work->n + args->segments) / wanted;
  const uint64_t share = gp_min(gp_max(even_share, shape.teams * knob("LEAST", 2)), args->span_rows * knob("SH", 4) / 4);
  args->position_bits = POSITION_BITS;
  args->part_distance = (uint32_t)(share << POSITION_BITS);
  args->start_cost = (uint32_t)gp_max(work->scans ? 0 : (1 << POSITION_BITS) * knob("START", 4) / 4,
                                      gp_divide_up(args->part_distance, GP_ROWS_MOST_SPANS - 1));
  while (args->segments + 1 >= (uint64_t)32 << args->search_bits) args->search_bits += 5;
  const uint32_t cells = (uint32_t)((share + args->span_rows) >> args->slice_bits);
  args->rows_per_prefetch = (uint32_t)gp_max(128 / gp_max((uint64_t)args->pitch * sizes.input, 1), 1);
  args->prefetches = (uint32_t)knob("PRE", 1);

  const unsigned __int128 path = ((unsigned __int128)work->n << POSITION_BITS) + (unsigned __int128)args->segments * args->start_cost;
  const unsigned __int128 parts = (path / args->part_distance + 1) * strips;
  const uint64_t slots = work->n > 0 ? (work->n - 1) / args->span_rows * args->width : 0;
  launch->threads = GP_ROWS_THREADS;
  args->gathered_offset = ((GP_ROWS_LEVELS + cells) * shape.columns * sizes.value + 3) / 4 * 4;
  launch->shared_bytes = args->gathered_offset + (args->order ? (share + args->span_rows) * 4 : 0);
  args->grid = gp_launch_parts(parts > INT32_MAX ? UINT32_MAX : (uint32_t)parts, slots, sizes.value, launch);
  // Only this much is left to clear; see readers_clear().
  if (!work->scans) args->grid.scratch_bytes = sizeof(gp_scratch);
  launch->flags |= GP_LAUNCH_READS_MODE;
  return variant;
}
