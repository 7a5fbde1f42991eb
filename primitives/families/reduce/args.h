// A flat reduction's arguments and tuning. The numbers suit an H100, and do no harm on other GPUs.
#ifndef PRIMITIVES_FAMILIES_REDUCE_ARGS_H_
#define PRIMITIVES_FAMILIES_REDUCE_ARGS_H_

#include "primitives/device/kernels.h"

enum { GP_REDUCE_GENERAL, GP_REDUCE_SHORT };

enum {
  // Up to this size, one block reads the input in less time than several blocks take to finish
  // together. The block has a thread for each GP_STREAM_LOADS packs.
  GP_REDUCE_ONE_BLOCK_BYTES = 64 << 10,
  GP_REDUCE_MOST_THREADS = 1024,
  // Short inputs do best in small blocks, up to one on each SM.
  GP_REDUCE_FEWEST_THREADS = 256,
  GP_REDUCE_FEW_PARTS = GP_TUNED_SMS,
  // With GP_STREAM_LOADS, these threads and blocks keep 64 KiB in flight on each SM, which
  // saturates DRAM.
  GP_REDUCE_THREADS = 512,
  GP_REDUCE_WAVE_PARTS = 2 * GP_REDUCE_FEW_PARTS,
  // Past both of these sizes, many short parts are 2% faster than one wave, as no SM is left
  // waiting for the slowest. Wide values are the exception, because they are slow to combine across
  // a block.
  GP_REDUCE_WAVE_ITEMS = 1 << 24,
  GP_REDUCE_WAVE_BYTES = 128 << 20,
  // A functor may read far fewer bytes than it gives, so its wave is longer. Its short parts have
  // the fewest threads and two long steps, which serves a count of bytes as well as a dot of
  // floats.
  GP_REDUCE_FETCHED_WAVE_ITEMS = 1 << 25,
  GP_REDUCE_FETCHED_PART_ITEMS = 1 << 14,
  // A wide statistic does better still in half the parts, of twice the threads.
  GP_REDUCE_NARROW_VALUE_BYTES = 8,
  // Up to this size an arg-reduction has half the parts too, but not twice the threads.
  GP_REDUCE_FEW_SEARCHES_ITEMS = 1 << 22,
  GP_REDUCE_FEW_SEARCHES_BYTES = 16 << 20,
  // Up to this size of value, the kernel has a second copy of its work for plain calls; see
  // kernel.cuh.
  GP_REDUCE_PLAIN_VALUE_BYTES = 16,
  // From this size of value, slots lie word by word; see partials.cuh.
  GP_REDUCE_SPREAD_VALUE_BYTES = 16,
  // Each short part has this many chunks, or more where narrow items make a chunk slow to fold.
  GP_REDUCE_CHUNKS = 2,
  GP_REDUCE_NARROW_CHUNKS = 8,
  GP_REDUCE_MOST_SLOT_BYTES = 256 << 10,
  // A warp folds this many parts in a trip or two to the L2.
  GP_REDUCE_GROUP = 256,
  // A functor may read only a byte for each item, so a long portion takes this many steps at once.
  GP_STEPS_IN_A_LONG_STEP = 4,
};

// The slots that a finishing lane polls at once, as far as registers allow: in one trip, a wave's
// f32 partials or 128 of an arg-reduction's.
#define GP_COLLECT_BATCH(value_bytes) \
  ((value_bytes) <= 4 ? 9 : (value_bytes) <= 12 ? 5 : (value_bytes) <= 16 ? 4 : 2)

// The vectors that a lane of an ordered reduction has in flight. The kernel of a wide value has
// half the threads, and more to shuffle in each step.
#define GP_ORDERED_LOADS(value_bytes) ((value_bytes) > 32 ? 2 * GP_STREAM_LOADS : GP_STREAM_LOADS)

// A step that is taken item by item; see ordered.cuh. Both numbers are powers of two.
typedef struct {
  uint32_t slice, sweeps;
} gp_step;

// Longer slices need fewer shuffles for each item, and more trips through the L1. An array's slices
// are whole vectors if a few items make some.
GP_CONSTANT gp_step gp_step_of_items(gp_sizes sizes) {
  gp_step step = {4, sizes.value <= 16 ? 2U : 1U};
  if (sizes.fetches || sizes.input <= 16) return step;
  const uint32_t in_vectors = sizes.input % 16 == 0 ? 1 : sizes.input % 8 == 0 ? 2 : 4;
  const uint32_t fit = 16 * GP_ORDERED_LOADS(sizes.value) / sizes.input;
  const uint32_t items = fit >= 4 ? 4 : fit >= 2 ? 2 : 1;
  step.slice = items * sizes.input > 64 && items >= 2 * in_vectors ? items / 2 : items;
  step.sweeps = items / step.slice;
  if (step.slice < in_vectors && in_vectors <= 2 * items) step.slice = in_vectors;
  return step;
}

// The last fields are narrow so that these arguments and a built-in operator come to 192 bytes.
// With more, a short call can take 0.4 microseconds longer. A bit-field would cost the kernel
// registers that it has to spill.
typedef struct {
  gp_grid grid;
  uint64_t n;
  bool is_plain;   // The call has 1 to INT32_MAX items, and no groups, length or carry.
  uint8_t groups;  // 0: the finishing job folds the parts themselves
  uint8_t warps;   // in a block of the first launch
  // Where items are kept in order, each warp has a *portion* of portion_units << unit_shift items.
  uint8_t unit_shift;
  uint32_t portion_units;
} gp_reduce_args;

// Counts the units that a portion must have, for all the warps' portions to cover the items.
GP_EVERYWHERE uint64_t gp_count_portion_units(const gp_reduce_args *args) {
  return gp_divide_up(args->n, (uint64_t)args->grid.parts * args->warps << args->unit_shift);
}

// The short kernel streams an array in any order, and has no code to convert its result.
GP_CONSTANT bool gp_has_short_reduction(gp_sizes sizes) {
  return sizes.commutes && !sizes.fetches && !sizes.converts && !sizes.is_rare;
}

GP_CONSTANT uint32_t gp_reduce_variants(gp_sizes sizes, bool has_length) {
  (void)has_length;
  return 1U << GP_REDUCE_GENERAL | (uint32_t)(gp_has_short_reduction(sizes)) << GP_REDUCE_SHORT;
}

GP_C_FUNCTION gpu_status gpu_internal_reduce(struct gp_template *op, size_t n);

#endif  // PRIMITIVES_FAMILIES_REDUCE_ARGS_H_
