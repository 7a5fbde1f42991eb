// Runs a grid. A warp runs as far as it can before another gets a turn, and turns are drawn from
// the seed, so a missing barrier or a wait on a block that has not started shows itself.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/simulator/fiber.h"
#include "tests/simulator/simulator.h"

enum { WARP = 32, MAX_SHARED_OBJECTS = 16, SHARED_ALIGNMENT = 128, DEFAULT_RESIDENT_LIMIT = 6 };

typedef struct {
  size_t arrived, generation;
} barrier;

typedef struct {
  barrier meeting;
  uint32_t exchanged[2][WARP];
} warp;

typedef struct {
  fiber *fiber;  // NULL once it has ended
  const barrier *waits_at;
  size_t waits_past;
  sim_position position;
} thread;

typedef struct {
  thread *threads;
  warp *warps;
  barrier *meeting;  // two of them; apart, as threads point at them and blocks move
  unsigned alive, turns_until_stall;
  bool stalled;
  uint64_t idle_since;  // the value of `progress` when a turn last achieved nothing
  struct {
    const void *key;
    void *memory;
  } shared[MAX_SHARED_OBJECTS];
} block;

sim_settings sim_setup;
const sim_position *sim_here;

static struct {
  const sim_kernel *kernel;
  void **arguments;
  unsigned blocks, threads;
  size_t shared_bytes;
  barrier meeting;
  uint64_t progress;  // counts every step but polling
} grid;

static block *this_block;
static thread *this_thread;
static uint64_t random_state;

static unsigned random_below(unsigned limit) {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(random_state >> 33) % limit;
}

static void *zeros(size_t count, size_t bytes) {
  void *memory = calloc(count, bytes);
  if (!memory) abort();
  return memory;
}

// ---- Called by kernels ----

static void meet(barrier *at, size_t expected) {
  ++grid.progress;
  if (++at->arrived == expected) {
    *at = (barrier){.generation = at->generation + 1};
    return;
  }
  this_thread->waits_at = at;
  this_thread->waits_past = at->generation;
  fiber_yield();
}

void sim_sync_block(void) { meet(this_block->meeting, grid.threads); }

void sim_sync_after_first_warp(void) { meet(this_block->meeting + 1, grid.threads - WARP); }

void sim_sync_grid(void) { meet(&grid.meeting, (size_t)grid.blocks * grid.threads); }

const uint32_t *sim_exchange(uint32_t value) {
  warp *own = &this_block->warps[sim_here->thread.x / WARP];
  uint32_t *values = own->exchanged[own->meeting.generation % 2];
  values[sim_here->thread.x % WARP] = value;
  meet(&own->meeting, WARP);
  return values;
}

void sim_yield(void) {
  ++grid.progress;
  fiber_yield();
  ++grid.progress;  // for the access that follows
}

void sim_keep_waiting(void) { fiber_yield(); }

void *sim_shared(const void *key, size_t bytes) {
  for (int i = 0; i < MAX_SHARED_OBJECTS; ++i) {
    void **memory = &this_block->shared[i].memory;
    if (!*memory) {
      if (!key) bytes = grid.shared_bytes;
      if (posix_memalign(memory, SHARED_ALIGNMENT, bytes) != 0) abort();
      memset(*memory, 0xa5, bytes);
      this_block->shared[i].key = key;
    }
    if (this_block->shared[i].key == key) return *memory;
  }
  abort();
}

// ---- Blocks ----

static void run_kernel(void) { grid.kernel->invoke(grid.kernel->function, grid.arguments); }

static void start_block(block *fresh, unsigned index, bool stalls) {
  *fresh = (block){.threads = zeros(grid.threads, sizeof(thread)),
                   .warps = zeros(grid.threads / WARP + 1, sizeof(warp)),
                   .meeting = zeros(2, sizeof(barrier)),
                   .alive = grid.threads,
                   .turns_until_stall = stalls ? 2 + random_below(3) : 0};
  for (unsigned i = 0; i < grid.threads; ++i) {
    fresh->threads[i] =
        (thread){.fiber = fiber_create(run_kernel),
                 .position = {{i, 0, 0}, {index, 0, 0}, {grid.threads, 1, 1}, {grid.blocks, 1, 1}}};
  }
  ++grid.progress;
}

static void end_block(block *ended) {
  for (int i = 0; i < MAX_SHARED_OBJECTS; ++i) free(ended->shared[i].memory);
  free(ended->threads);
  free(ended->warps);
  free(ended->meeting);
}

// Returns whether the warp's own barrier opened, so that it can go on.
static bool step_warp(unsigned index) {
  const barrier *meeting = &this_block->warps[index].meeting;
  const size_t generation = meeting->generation;
  const unsigned lane_order = random_below(WARP);
  for (unsigned lane = 0; lane < WARP; ++lane) {
    const unsigned at = index * WARP + (lane ^ lane_order);
    if (at >= grid.threads) continue;
    thread *next = &this_block->threads[at];
    if (!next->fiber || (next->waits_at && next->waits_at->generation == next->waits_past))
      continue;
    next->waits_at = NULL;
    this_thread = next;
    sim_here = &next->position;
    if (fiber_resume(next->fiber)) {
      next->fiber = NULL;
      --this_block->alive;
      ++grid.progress;
    }
  }
  return meeting->generation != generation;
}

static void take_turn(block *chosen) {
  const uint64_t before = grid.progress;
  const unsigned warps = (grid.threads + WARP - 1) / WARP;
  const unsigned first = random_below(warps);
  this_block = chosen;
  for (unsigned i = 0; i < warps; ++i) {
    while (step_warp((first + i) % warps)) {
    }
  }
  if (grid.progress == before) chosen->idle_since = before;
  if (chosen->turns_until_stall > 0) chosen->stalled = --chosen->turns_until_stall == 0;
}

// A block that may be able to move, the stalled one last; NULL in a deadlock.
static block *choose(block *resident, unsigned count) {
  block *stalled = NULL;
  const unsigned first = random_below(count);
  for (unsigned i = 0; i < count; ++i) {
    block *candidate = &resident[(first + i) % count];
    if (candidate->stalled) {
      stalled = candidate;
    } else if (candidate->idle_since != grid.progress) {
      return candidate;
    }
  }
  if (stalled) stalled->stalled = false;
  return stalled;
}

static unsigned *start_order(void) {
  unsigned *order = zeros(grid.blocks, sizeof(*order));
  for (unsigned i = 0; i < grid.blocks; ++i) {
    const unsigned other = sim_setup.order == SIM_SHUFFLED ? random_below(i + 1) : i;
    order[i] = order[other];
    order[other] = sim_setup.order == SIM_DESCENDING ? grid.blocks - 1 - i : i;
  }
  return order;
}

unsigned sim_resident_limit(void) {
  return sim_setup.resident_limit ? sim_setup.resident_limit : DEFAULT_RESIDENT_LIMIT;
}

cudaError_t sim_run_grid(const sim_kernel *kernel, void **arguments, unsigned blocks,
                         unsigned threads, size_t shared_bytes) {
  grid = (__typeof__(grid)){kernel, arguments, blocks, threads, shared_bytes, {0, 0}, 1};
  random_state = sim_setup.seed;
  unsigned *order = start_order();
  block *resident = zeros(sim_resident_limit(), sizeof(*resident));
  unsigned started = 0;
  unsigned count = 0;
  for (;;) {
    for (; count < sim_resident_limit() && started < blocks; ++started) {
      start_block(&resident[count++], order[started], started + 1 == sim_setup.stalled_block);
    }
    block *chosen = count > 0 ? choose(resident, count) : NULL;
    if (!chosen) break;
    take_turn(chosen);
    if (chosen->alive > 0) continue;
    end_block(chosen);
    *chosen = resident[--count];
  }
  if (count > 0) {
    (void)fprintf(stderr, "simulator: deadlock: %u blocks wait for ever, and %u cannot start\n",
                  count, blocks - started);
  }
  for (unsigned i = 0; i < count; ++i) end_block(&resident[i]);
  free(resident);
  free(order);
  return count == 0 ? cudaSuccess : cudaErrorLaunchTimeout;
}
