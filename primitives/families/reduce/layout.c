#include "primitives/families/reduce/layout.h"

#include "primitives/families/tiling.h"

_Static_assert(GP_REDUCE_MOST_SLOT_BYTES / 8 / GP_REDUCE_GROUP <= UINT8_MAX,
               "gp_reduce_args.groups would overflow");

// Returns the number of parts, and sets *threads.
static uint64_t count_parts(const gp_work *work, uint32_t *threads) {
  const gp_sizes sizes = work->sizes;
  const uint64_t n = work->n;
  const uint64_t bytes = n * (sizes.input + sizes.second);
  const bool is_narrow = sizes.value <= GP_REDUCE_NARROW_VALUE_BYTES;
  // The effort is the bytes of an f32 sum that takes as long. A functor may read two arrays.
  const uint64_t effort = gp_max(bytes, n * (is_narrow && !sizes.fetches ? 4 : 8));
  *threads = GP_REDUCE_FEWEST_THREADS;
  if (effort <= GP_REDUCE_ONE_BLOCK_BYTES) {
    const uint32_t most = GP_BLOCKS_FOR_VALUE(GP_REDUCE_MOST_THREADS, sizes.value);
    while (*threads < most && gp_count_chunks(effort, *threads) > 1) *threads *= 2;
    return 1;
  }
  const uint64_t chunks = gp_count_chunks(bytes, GP_REDUCE_FEWEST_THREADS);
  if (chunks <= GP_REDUCE_FEW_PARTS) return chunks;

  *threads = GP_REDUCE_THREADS;
  const uint64_t large_chunks = gp_count_chunks(bytes, GP_REDUCE_THREADS);
  // In a short arg-reduction each thread's search for its index costs more than its items do.
  if (work->finds_index && n <= GP_REDUCE_FEW_SEARCHES_ITEMS &&
      bytes <= GP_REDUCE_FEW_SEARCHES_BYTES)
    return gp_min(large_chunks, GP_REDUCE_FEW_PARTS);
  if (!is_narrow && sizes.value <= 32 && large_chunks > GP_REDUCE_FEW_PARTS) {
    *threads = GP_REDUCE_MOST_THREADS;
    return gp_min(gp_count_chunks(bytes, *threads), GP_REDUCE_FEW_PARTS);
  }
  const uint64_t wave_items = sizes.fetches ? GP_REDUCE_FETCHED_WAVE_ITEMS : GP_REDUCE_WAVE_ITEMS;
  if (n <= wave_items || bytes <= GP_REDUCE_WAVE_BYTES || !is_narrow || work->length_bytes)
    return gp_min(large_chunks, GP_BLOCKS_FOR_VALUE(GP_REDUCE_WAVE_PARTS, sizes.value));
  const uint64_t most_parts = GP_REDUCE_MOST_SLOT_BYTES / (8 * gp_divide_up(sizes.value, 4));
  if (sizes.fetches) {
    *threads = GP_REDUCE_FEWEST_THREADS;
    return gp_min(gp_divide_up(n, GP_REDUCE_FETCHED_PART_ITEMS), most_parts);
  }
  const uint64_t chunks_in_part = sizes.input < 4 ? GP_REDUCE_NARROW_CHUNKS : GP_REDUCE_CHUNKS;
  return gp_min(gp_divide_up(large_chunks, chunks_in_part), most_parts);
}

// A portion's unit is the items of one step, because the loads of a ragged step wait for each
// other. Past 2^50 items or so the unit has to grow, so that the count of units fits its field.
static void set_portion(gp_sizes sizes, gp_reduce_args *args) {
  const gp_step step = gp_step_of_items(sizes);
  const bool reads_packs = !sizes.fetches && 16 % sizes.input == 0;
  const uint32_t of_lane =
      reads_packs ? GP_ORDERED_LOADS(sizes.value) * 16 / sizes.input : step.slice * step.sweeps;
  args->unit_shift = (uint8_t)__builtin_ctz(32 * of_lane);
  while (gp_count_portion_units(args) > UINT32_MAX) ++args->unit_shift;
  args->portion_units = (uint32_t)gp_count_portion_units(args);
}

gp_reduce_args gp_lay_out_reduce(const gp_work *work, gp_launch *launch) {
  const uint64_t n = work->n;
  const uint32_t parts = gp_as_parts(count_parts(work, &launch->threads));
  const uint32_t groups =
      parts > GP_REDUCE_WAVE_PARTS ? (uint32_t)gp_divide_up(parts, GP_REDUCE_GROUP) : 0;
  gp_reduce_args args = {
      .grid = gp_launch_parts(parts, parts + 2 * groups, work->sizes.value, launch),
      .groups = (uint8_t)groups,
      .warps = (uint8_t)(launch->threads / 32),
      .is_plain = n > 0 && n <= INT32_MAX && groups == 0 && !work->length_bytes && !work->has_carry,
      .n = n};
  args.grid.length_bytes = work->length_bytes;
  set_portion(work->sizes, &args);
  return args;
}

gp_variant gp_reduce_variant(const gp_work *work, const gp_reduce_args *args, const void *in) {
  const bool is_short = args->is_plain && (uintptr_t)in % 16 == 0 && args->grid.parts == 1 &&
                        args->warps == GP_REDUCE_FEWEST_THREADS / 32;
  return is_short && gp_has_short_reduction(work->sizes) ? GP_REDUCE_SHORT : GP_REDUCE_GENERAL;
}
