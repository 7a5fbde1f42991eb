// How much the library holds on to, and how long it waits.
#ifndef PRIMITIVES_HOST_TUNING_H_
#define PRIMITIVES_HOST_TUNING_H_

#include <stddef.h>

enum {
  // Enough for any built-in reduction of up to 2^24 items, so that most streams allocate once.
  GP_MIN_SCRATCH_BYTES = 32 << 10,
  // GP_MIN_SCRATCH_BYTES allows for values of 16 bytes, and a caller's values have up to 64.
  GP_MIN_CALLERS_SCRATCH_BYTES = 4 * GP_MIN_SCRATCH_BYTES,
  // This share of a large workspace is its front, so a call that clears the rest clears no more
  // than seven times its own scratch.
  GP_WORKSPACE_PER_FRONT = 8,
  // A stream may have ended, so what it keeps can be lost until gpu_release_scratch(). At most 8
  // MiB can be lost so.
  GP_USES_TO_KEEP = 16,
  GP_MAX_KEPT_BYTES = 128 << 10,
  GP_MAX_KEPT_ALLOCATIONS = 64,
  // The arena for captured calls. The kept part takes 21,000 f32 sums of 2^18 items. The reused
  // part is for the graphs that are alive once the kept part is spent.
  GP_ARENA_KEPT_BYTES = 16 << 20,
  GP_ARENA_REUSED_BYTES = 8 << 20,
  // How long the first capture waits for the arena's clearing: a few time slices of a shared GPU.
  GP_ARENA_PATIENCE_MICROSECONDS = 10000,
  // A result in host memory is polled for, with a look at the stream after each round. After a
  // millisecond there is little to gain, and the thread waits as the program has told CUDA to.
  GP_POLL_ROUND_NANOSECONDS = 10000,
  GP_POLL_ROUNDS = 100,
  // A call of up to this many items is laid out for the whole device, even in a green context.
  GP_MOST_ITEMS_FOR_ANY_SHARE = 1 << 18,
  // The sources of destroyed operators that stay loaded, in case they come again.
  GP_IDLE_PROGRAMS = 16,
  // Being told of a graph's end costs every replay, so the first sources to be captured stay loaded
  // too.
  GP_KEPT_PROGRAMS = 8,
};

// Reusable allocations come in powers of two, so that growing inputs allocate rarely. Large
// allocations would waste too much, and so come in quarters of a power of two.
static inline size_t gp_round_scratch(size_t bytes, size_t smallest) {
  size_t rounded = smallest;
  while (rounded < bytes) rounded *= 2;
  const size_t step = rounded > 1 << 20 ? rounded / 8 : rounded;
  return (bytes + step - 1) / step * step;
}

#endif  // PRIMITIVES_HOST_TUNING_H_
