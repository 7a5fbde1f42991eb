// A point's memory, filled.
#ifndef BENCH_WORKLOAD_H_
#define BENCH_WORKLOAD_H_

#include "bench/baseline.h"
#include "bench/timing.h"

typedef struct {
  shim_call ours;
  baseline_call cub;  // on the same input, and the same outputs
  void *expected;
  int64_t *expected_index;
  gpu_segments segments;
  gpu_view view;
  int64_t extents[4];
  copy yardstick;  // of the input
  size_t out_count, moved_bytes;
} workload;

// Returns false if the device lacks the memory. The memory lasts until the next call.
bool set_up_workload(const point *at, workload *work);

// Fills in the last two, and returns `view`.
const gpu_view *describe_view(const dense_view *v, int64_t extents[4], gpu_view *view);

// Makes all of it free for use again.
void reuse_workload_memory(void);

// After reset_device().
void forget_workload_memory(void);

// More of that memory; NULL if there is none.
void *workload_memory(size_t bytes);

// Offsets in that memory, for `count` segments of that length; NULL if there is no room.
int32_t *equal_offsets(size_t count, size_t length);

#endif  // BENCH_WORKLOAD_H_
