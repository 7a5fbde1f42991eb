// CUB's reductions and scans, as peers. They are the GPU tests' second opinion too.
#ifndef BENCH_PEERS_CUB_H_
#define BENCH_PEERS_CUB_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t cub_reduce(peer_call *call);
cudaError_t cub_arg_reduce(peer_call *call);
cudaError_t cub_scan(peer_call *call);

cudaError_t cub_segmented_reduce(peer_call *call);

// For f32 and i32: arg-reductions and sums. The reductions by key leave out empty segments.
cudaError_t cub_segmented_arg_reduce(peer_call *call);
cudaError_t cub_arg_reduce_by_key(peer_call *call);
cudaError_t cub_reduce_by_key(peer_call *call);
cudaError_t cub_scan_by_key(peer_call *call);

// What only newer releases of CUB have, for f32: an arg-reduction, and sums.
cudaError_t cub_fixed_size_arg_reduce(peer_call *call);
cudaError_t cub_fixed_size_reduce(peer_call *call);
cudaError_t cub_segmented_scan(peer_call *call);
cudaError_t cub_reproducible_reduce(peer_call *call);  // the same bits on any GPU
cudaError_t cub_reproducible_scan(peer_call *call);    // the same bits on every run

// CUB_VERSION: major * 100000 + minor * 100 + patch.
int cub_version(void);
bool cub_is_optimized(void);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_CUB_H_
