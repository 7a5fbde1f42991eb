#include "primitives/families/rows/layout.h"

#include "primitives/families/tiling.h"

enum {
  MOST_TEAM_THREADS = 32,
  // A scan reads a span twice, and keeps it small enough to stay in the caches meanwhile.
  SCAN_STRIP_BYTES = 256,
  SCAN_SLICE_BYTES = 128,  // in each thread
  SCAN_PREFETCH_BYTES = 96 << 10,
  // A part takes several microseconds to find its slices, so a team takes two of a span's if their
  // totals have no more bytes than this in each thread. Every load in flight takes a line of the
  // L1, which has whatever room the totals leave.
  TOTALS_BYTES = 32,
  // Narrow rows make for many teams, and so for long spans even if slices are short.
  MANY_TEAMS = 64,
  SLICE_ROWS = 32,
  MOST_SPAN_ROWS = 4096,
  // With a workspace's front, a span's slots then take under 2% of its input.
  INPUT_PER_SLOT = 58,
  // With the lists of slices, four blocks then fit on an H100's SM, and one on any SM.
  MOST_SHARED_BYTES = 44 << 10,
  // A short call's parts have at least this many positions for each team.
  LEAST_SHARE_OF_TEAM = 4,
  // Offsets are prefetched for the parts that start about this many parts later.
  PARTS_AHEAD = 300,
  SECTOR_BYTES = 32,
};

typedef struct {
  uint32_t columns, team_threads, teams;
} strip_shape;

// Cuts the width into even strips, of whole sectors if there are several.
static strip_shape shape_strips(const gp_work *work, uint64_t width, uint32_t in_thread) {
  const uint32_t item_bytes = work->sizes.input;
  uint64_t most = (uint64_t)MOST_TEAM_THREADS * in_thread;
  if (work->scans) most = gp_min(most, SCAN_STRIP_BYTES / item_bytes);
  const uint64_t unit = gp_max(SECTOR_BYTES / item_bytes, in_thread);
  const uint64_t even = gp_divide_up(gp_divide_up(width, gp_divide_up(width, most)), unit) * unit;
  const uint32_t columns = (uint32_t)gp_min(gp_min(even, most), width);
  const uint32_t team_threads = (uint32_t)gp_divide_up(columns, in_thread);
  return (strip_shape){columns, team_threads, GP_ROWS_THREADS / team_threads};
}

// The spans and the slices fix the bits, so they follow from the width and the types alone.
static void cut_spans(const gp_work *work, uint32_t item_bytes, uint32_t in_thread, uint32_t teams,
                      gp_rows_args *args) {
  const gp_sizes sizes = work->sizes;
  const bool has_room = 2 * in_thread * sizes.value <= TOTALS_BYTES;
  const bool takes_two =
      has_room && (work->scans ? sizes.input < 4 && teams >= MANY_TEAMS / 2 && teams <= MANY_TEAMS
                               : teams < MANY_TEAMS);
  const uint64_t slices = takes_two ? 2 * teams : teams;
  const uint64_t wanted_slice =
      work->scans ? gp_min(SCAN_SLICE_BYTES / (in_thread * sizes.input), SLICE_ROWS / 2)
                  : SLICE_ROWS / (teams > MANY_TEAMS ? 2 : 1);
  const uint64_t slot_bytes = gp_divide_up(sizes.value, 4) * sizeof(uint64_t);
  const uint64_t least_span = gp_min(slot_bytes * INPUT_PER_SLOT / item_bytes, MOST_SPAN_ROWS);
  const uint64_t least_slice = gp_max(wanted_slice, gp_divide_up(least_span, slices));
  while (1U << args->slice_bits < least_slice) ++args->slice_bits;
  args->span_rows = (uint32_t)gp_min(slices << args->slice_bits, MOST_SPAN_ROWS);
}

static bool has_whole_vectors(const gp_rows_args *args, uintptr_t addresses, uint32_t in_thread) {
  const uint32_t pitches = args->width | args->pitch | args->out_pitch;
  return addresses % 16 == 0 && pitches % in_thread == 0;
}

// A part has fewer positions than its share and a span. Returns the bytes of shared memory.
static uint32_t place_in_shared_memory(const gp_work *work, uint32_t share, gp_rows_args *args) {
  const uint32_t positions = share + args->span_rows;
  const uint32_t rows_of_totals = GP_ROWS_LEVELS + (positions >> args->slice_bits);
  args->gathered_offset = (rows_of_totals * args->strip_columns * work->sizes.value + 3) / 4 * 4;
  return args->gathered_offset + (args->order ? positions * (uint32_t)sizeof(int) : 0);
}

// Returns how many positions long a part's share of the merge path is. A share is no longer than a
// span, so a part posts at most once, and looks back at most once.
static uint32_t choose_share(const gp_work *work, gp_rows_args *args) {
  const uint64_t wanted_shares =
      gp_divide_up((uint64_t)work->device.multiprocessors * GP_TILE_BLOCKS_PER_SM, args->strips);
  const uint64_t even = (args->n + args->segments) / wanted_shares;
  uint32_t share =
      (uint32_t)gp_min(gp_max(even, (uint64_t)args->teams * LEAST_SHARE_OF_TEAM), args->span_rows);
  while (share > args->span_rows / 4 &&
         place_in_shared_memory(work, share, args) > MOST_SHARED_BYTES)
    share -= args->span_rows / 8;
  return share;
}

// A reduction writes a row for each segment. A scan's segments cost only their room in the lists.
static uint64_t divide_path(const gp_work *work, uint32_t share, gp_rows_args *args) {
  args->part_distance = share << GP_ROWS_POSITION_BITS;
  args->start_cost = (uint32_t)gp_max(work->scans ? 0 : 1 << GP_ROWS_POSITION_BITS,
                                      gp_divide_up(args->part_distance, GP_ROWS_MOST_SPANS - 1));
  while (args->segments + 1 >= (uint64_t)32 << args->search_bits) args->search_bits += 5;
  if (gp_max(args->n, args->segments) > UINT64_MAX >> 20) return UINT32_MAX;
  const uint64_t path = (args->n << GP_ROWS_POSITION_BITS) + args->segments * args->start_cost;
  return gp_min(path / args->part_distance + 1, UINT32_MAX) * args->strips;
}

gp_variant gp_lay_out_rows(const gp_work *work, uint32_t item_bytes, uintptr_t addresses,
                           gp_rows_args *args, gp_launch *launch) {
  const gp_sizes sizes = work->sizes;
  const uint64_t width = args->width;
  const uint32_t several = gp_columns_in_thread(sizes, work->scans);
  const uint32_t in_thread = width * 2 <= several ? 1 : several;
  const strip_shape shape = shape_strips(work, width, in_thread);
  args->strips = (uint32_t)gp_divide_up(width, shape.columns);
  args->strip_columns = shape.columns;
  args->team_threads = shape.team_threads;
  args->teams = shape.teams;
  cut_spans(work, item_bytes, in_thread, shape.teams, args);

  const uint32_t share = choose_share(work, args);
  const uint32_t parts = gp_as_parts(divide_path(work, share, args));
  args->segments_ahead = args->segments * PARTS_AHEAD / parts;
  const uint64_t row_bytes = (uint64_t)shape.columns * (sizes.input + sizes.second);
  args->most_prefetched_rows = (uint32_t)(SCAN_PREFETCH_BYTES / row_bytes);
  args->rows_per_prefetch =
      (uint32_t)gp_max(GP_CACHE_LINE_BYTES / gp_max((uint64_t)args->pitch * sizes.input, 1), 1);

  const uint64_t slots = args->n > 0 ? (args->n - 1) / args->span_rows * width : 0;
  launch->threads = GP_ROWS_THREADS;
  launch->shared_bytes = place_in_shared_memory(work, share, args);
  args->grid = gp_launch_parts(parts, slots, sizes.value, launch);
  // Only this much is left to clear; see readers_clear().
  if (!work->scans) args->grid.scratch_bytes = sizeof(gp_scratch);
  launch->flags |= GP_LAUNCH_READS_MODE;
  if (in_thread == 1) return GP_ROWS_ONE_COLUMN;
  return has_whole_vectors(args, addresses, in_thread) ? GP_ROWS_VECTORS : GP_ROWS_SPREAD;
}
