// Jobs on f32 that need an index, two inputs or two outputs, done by CUB with iterators.
#ifndef BENCH_PEERS_CUB_FUNCTORS_H_
#define BENCH_PEERS_CUB_FUNCTORS_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

// A running maximum reads no second input, and writes its indices to `out_index`.
typedef enum { DOT, RECURRENCE, RUNNING_MAX_I32, RUNNING_MAX_I64, FUNCTOR_JOBS } functor_job;

// CUB's input is a transform of zipped arrays, or of the index alone.
cudaError_t cub_zipped(peer_call *call);
cudaError_t cub_counted(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_CUB_FUNCTORS_H_
