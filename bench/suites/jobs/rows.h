// Sums and running sums of segments of f32 rows, done through gpuprims.cuh, and by a plain loop.
#ifndef BENCH_SUITES_JOBS_ROWS_H_
#define BENCH_SUITES_JOBS_ROWS_H_

#include "bench/harness/peer.h"
#include "tests/support/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_status add_rows_by_header(const shim_call *call);

// A thread goes down each column of each segment. `job` is whether to scan, item_bytes are a row's,
// and `keys` is NULL or the rows' order.
cudaError_t add_rows_plainly(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_ROWS_H_
