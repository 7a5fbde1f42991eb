// A square sparse matrix of f32 times a vector, by cuSPARSE if that is on the loader's path.
#ifndef BENCH_PEERS_SPARSE_PRODUCT_H_
#define BENCH_PEERS_SPARSE_PRODUCT_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

// The matrix has `segments` rows, which `offsets` bound. Its n entries are in `in`, and their
// columns in `keys`. The vector is `second`.
cudaError_t cusparse_product(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_SPARSE_PRODUCT_H_
