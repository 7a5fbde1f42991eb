// Flat statistics of f32 and f64 as people get them today: by CUB's transform-reduce, and from
// cuBLAS.
#ifndef BENCH_PEERS_STATISTICS_H_
#define BENCH_PEERS_STATISTICS_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PEER_STATE_BYTES = 32 };

// Leaves an unfinished state in `out`, which spares CUB a root or a logarithm. `op` is a gpu_op.
cudaError_t cub_statistic(peer_call *call);

// Waits for the state of cub_statistic(), and gives its one or two results.
cudaError_t finish_cub_statistic(const peer_call *call, double results[2]);

// A dot product or a norm, if cuBLAS is on the loader's path.
cudaError_t cublas_statistic(peer_call *call);

// Likewise, the dots of the vector `second` with an f32 matrix of `segments` rows, along axis
// `job`.
cudaError_t cublas_matrix_product(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_STATISTICS_H_
