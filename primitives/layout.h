// Divides a call into parts and sizes its launch. The result depends on the lengths, the types and
// the GPU model, and on nothing else: that is what fixes the bits.
#ifndef PRIMITIVES_LAYOUT_H_
#define PRIMITIVES_LAYOUT_H_

#include "primitives/device/arguments.h"
#include "primitives/launch.h"
#include "primitives/tuning.h"

typedef struct {
  uint32_t multiprocessors;
  uint32_t shared_bytes;  // of each multiprocessor
} gp_device;

// The bytes of an operator's types.
typedef struct {
  uint32_t input, value, output;
} gp_sizes;

static inline uint64_t gp_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t gp_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t gp_divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

// Launches a block for each part; several need `slots` slots of scratch.
static inline void gp_launch_parts(const gp_args *args, uint64_t slots, uint32_t value_bytes,
                                   gp_launch *launch) {
  launch->blocks = args->parts;
  launch->flags = GP_LAUNCH_SHRINKS | GP_LAUNCH_OVERLAPS;
  launch->scratch_bytes =
      args->parts == 1 ? 0 : sizeof(gp_scratch) + slots * gp_divide_up(value_bytes, 4) * 8;
}

static inline void gp_lay_out_reduce(gp_device device, gp_sizes sizes, gp_args *args,
                                     gp_launch *launch) {
  const uint64_t bytes = args->n * sizes.input;
  const uint64_t chunks = gp_divide_up(bytes, (uint64_t)GP_REDUCE_THREADS * GP_REDUCE_LOADS * 16);
  const uint64_t resident = (uint64_t)device.multiprocessors * GP_REDUCE_BLOCKS_PER_SM;
  args->parts = bytes <= GP_REDUCE_ONE_BLOCK_BYTES ? 1 : (uint32_t)gp_min(chunks, resident);
  launch->threads = GP_REDUCE_THREADS;
  gp_launch_parts(args, args->parts, sizes.value, launch);
}

#endif  // PRIMITIVES_LAYOUT_H_
