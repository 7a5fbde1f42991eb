// The arrays and the calls of a point that measure_call() takes.
#ifndef BENCH_SUITES_WORKLOAD_H_
#define BENCH_SUITES_WORKLOAD_H_

#include "bench/harness/peer.h"
#include "bench/harness/timing.h"

typedef struct {
  shim_call ours;
  peer_call peer;  // on the same input, and the same outputs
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

// Returns offsets that cover n items, for the caller to free, and sets *count to the number of
// segments.
int32_t *draw_offsets(const segment_shape *shape, size_t n, size_t *count);

// Fills in `extents` and `view`, and returns `view`.
const gpu_view *describe_view(const dense_view *v, int64_t extents[4], gpu_view *view);

#endif  // BENCH_SUITES_WORKLOAD_H_
