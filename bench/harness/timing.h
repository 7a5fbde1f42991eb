// The stopwatch.
#ifndef BENCH_HARNESS_TIMING_H_
#define BENCH_HARNESS_TIMING_H_

#include <cuda_runtime_api.h>

#include "bench/harness/point.h"

// A short scan's replay takes 4% more or less with the address of its scratch, so each sample is of
// another capture.
enum { PLACEMENTS = 21 };

typedef struct {
  void (*queue)(void *state, cudaStream_t stream);
  void *state;
} task;

// The wall clock, in microseconds.
double now(void);

// Graphs use up the library's arena, which only a new context renews. This frees all device memory.
void reset_device(void);

// The task as the style runs it, which may be as graphs, up to PLACEMENTS. Release it when done.
task in_style(style how, task direct, int captures);
void release_task(style how, task styled);

// Times styled tasks in turns, so that drift touches them alike. A time is that of one call.
void time_tasks(style how, const task *tasks, int count, timing *timings);

// The yardstick: a task whose state is a copy.
typedef struct {
  void *to;
  const void *from;
  size_t bytes;
} copy;

void queue_copy(void *state, cudaStream_t stream);

// Queues an empty kernel, and ignores `state`.
void queue_nothing(void *state, cudaStream_t stream);

#endif  // BENCH_HARNESS_TIMING_H_
