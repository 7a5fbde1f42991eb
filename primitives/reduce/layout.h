// A reduction's arguments, tuning and layout. The layout knows nothing of the GPU, so neither do
// the bits; its numbers suit an H100, and do no harm on others.
#ifndef PRIMITIVES_REDUCE_LAYOUT_H_
#define PRIMITIVES_REDUCE_LAYOUT_H_

#include "primitives/device/layout.h"

enum {
  // Up to here, one block reads the input in less time than blocks take to finish together. It has
  // a thread for each GP_STREAM_LOADS packs.
  GP_REDUCE_ONE_BLOCK_BYTES = 64 << 10,
  GP_REDUCE_MOST_THREADS = 1024,
  // Short inputs do best in small blocks, up to one on each SM.
  GP_REDUCE_FEWEST_THREADS = 256,
  GP_REDUCE_FEW_PARTS = 132,
  // With GP_STREAM_LOADS these keep 64 KiB in flight on each SM, which saturates DRAM.
  GP_REDUCE_THREADS = 512,
  GP_REDUCE_WAVE_PARTS = 2 * GP_REDUCE_FEW_PARTS,
  // Past both of these, many short parts are 2% faster than one wave, as no SM is left waiting for
  // the slowest. That is unless values are wide, and slow to combine across a block.
  GP_REDUCE_WAVE_ITEMS = 1 << 24,
  GP_REDUCE_WAVE_BYTES = 128 << 20,
  // A wide statistic does better still in half the parts, of twice the threads.
  GP_REDUCE_NARROW_VALUE_BYTES = 8,
  // Up to here, the kernel has a second copy for plain calls; see kernel.cuh.
  GP_REDUCE_PLAIN_VALUE_BYTES = 16,
  // From here slots lie word by word; see partials.cuh.
  GP_REDUCE_SPREAD_VALUE_BYTES = 16,
  // Each of those parts has this many chunks; more where narrow items make a chunk slow to fold.
  GP_REDUCE_CHUNKS = 2,
  GP_REDUCE_NARROW_CHUNKS = 8,
  GP_REDUCE_MOST_SLOT_BYTES = 256 << 10,
  // The parts that a warp folds in a trip or two to L2.
  GP_REDUCE_GROUP = 256,
  // The items that a warp of an ordered reduction has in flight, if it reads them one by one.
  GP_ORDERED_STEP = 256,
  // The neighbouring packs that a lane folds, if it reads those: a sector. One would take twice the
  // shuffles, and four would scatter the warp's loads.
  GP_ORDERED_PACKS = 2,
};

// The slots that a finishing lane polls at once, as far as registers allow: in one trip, a wave's
// f32 partials or 128 of an arg-reduction's.
#define GP_COLLECT_BATCH(value_bytes) \
  ((value_bytes) <= 4    ? 9          \
   : (value_bytes) <= 8  ? 5          \
   : (value_bytes) <= 16 ? 4          \
   : (value_bytes) <= 32 ? 2          \
                         : 1)

// A lane folds runs of this many neighbours. Longer ones need fewer shuffles and combines for each
// item, and more trips through the L1.
#define GP_ORDERED_RUN(value_bytes) ((value_bytes) <= 4 ? 2 : (value_bytes) <= 8 ? 4 : 8)

// The items in a step of either kind. A warp's stretch is a multiple of this, because the loads of
// a ragged step wait for each other.
#define GP_ORDERED_UNIT(sizes)                                           \
  ((sizes).fetches || 8 % (sizes).input != 0 ? (uint32_t)GP_ORDERED_STEP \
                                             : 32 * GP_STREAM_LOADS * 16 / (sizes).input)

typedef struct {
  gp_grid grid;
  uint32_t groups;   // 0: the finishing job folds the parts themselves
  uint16_t threads;  // of the first launch
  bool is_plain;     // it has 1 to INT32_MAX items, and no groups, length or carry
  uint64_t n;
  uint64_t stretch;  // the items of each warp, where they are kept in order
} gp_reduce_args;

static inline uint64_t gp_reduce_chunks(uint64_t bytes, uint32_t threads) {
  return gp_divide_up(bytes, (uint64_t)threads * GP_STREAM_LOADS * 16);
}

// Returns the number of parts, and sets *threads.
static inline uint64_t gp_cut_reduction(gp_sizes sizes, uint64_t n, uint32_t *threads) {
  const uint64_t bytes = n * (sizes.input + sizes.second);
  const bool is_narrow = sizes.value <= GP_REDUCE_NARROW_VALUE_BYTES;
  const uint64_t work = gp_max(bytes, n * (is_narrow ? 4 : 8));  // as the bytes of an f32 sum
  *threads = GP_REDUCE_FEWEST_THREADS;
  if (work <= GP_REDUCE_ONE_BLOCK_BYTES) {
    const uint32_t most = GP_BLOCKS_FOR_VALUE(GP_REDUCE_MOST_THREADS, sizes.value);
    while (*threads < most && gp_reduce_chunks(work, *threads) > 1) *threads *= 2;
    return 1;
  }
  const uint64_t chunks = gp_reduce_chunks(bytes, GP_REDUCE_FEWEST_THREADS);
  if (chunks <= GP_REDUCE_FEW_PARTS) return chunks;

  *threads = GP_REDUCE_THREADS;
  const uint64_t large_chunks = gp_reduce_chunks(bytes, GP_REDUCE_THREADS);
  if (!is_narrow && sizes.converts && large_chunks > GP_REDUCE_FEW_PARTS) {
    *threads = GP_REDUCE_MOST_THREADS;
    return gp_min(gp_reduce_chunks(bytes, *threads), GP_REDUCE_FEW_PARTS);
  }
  if (n <= GP_REDUCE_WAVE_ITEMS || bytes <= GP_REDUCE_WAVE_BYTES || !is_narrow)
    return gp_min(large_chunks, GP_BLOCKS_FOR_VALUE(GP_REDUCE_WAVE_PARTS, sizes.value));
  const uint64_t chunks_in_part = sizes.input < 4 ? GP_REDUCE_NARROW_CHUNKS : GP_REDUCE_CHUNKS;
  return gp_min(gp_divide_up(large_chunks, chunks_in_part),
                GP_REDUCE_MOST_SLOT_BYTES / (8 * gp_divide_up(sizes.value, 4)));
}

GP_EVERYWHERE uint64_t gp_stretch(uint64_t n, uint32_t parts, uint32_t threads, uint32_t unit) {
  return gp_divide_up(n, (uint64_t)parts * (threads / 32) * unit) * unit;
}

static inline gp_reduce_args gp_lay_out_reduce(gp_sizes sizes, uint64_t n,
                                               const gpu_options *options, gp_launch *launch) {
  uint32_t parts = gp_as_parts(gp_cut_reduction(sizes, n, &launch->threads));
  if (options->length) parts = (uint32_t)gp_min(parts, GP_REDUCE_WAVE_PARTS);
  const uint32_t groups =
      parts > GP_REDUCE_WAVE_PARTS ? (uint32_t)gp_divide_up(parts, GP_REDUCE_GROUP) : 0;
  gp_reduce_args args = {
      gp_launch_parts(parts, parts + 2 * groups, sizes.value, launch),
      groups,
      (uint16_t)launch->threads,
      n > 0 && n <= INT32_MAX && groups == 0 && !options->length && !options->init,
      n,
      gp_stretch(n, parts, launch->threads, GP_ORDERED_UNIT(sizes))};
  args.grid.length_bytes = gp_length_bytes(options);
  return args;
}

static inline bool gp_is_short_reduction(const gp_reduce_args *args, const void *in) {
  return args->is_plain && (uintptr_t)in % 16 == 0 && args->grid.parts == 1 &&
         args->threads == GP_REDUCE_FEWEST_THREADS;
}

#endif  // PRIMITIVES_REDUCE_LAYOUT_H_
