// Flat statistics of f32 and f64 as people get them today: by CUB's transform-reduce, and from
// cuBLAS.
#ifndef BENCH_STATISTICS_PEERS_H_
#define BENCH_STATISTICS_PEERS_H_

#include <cuda_runtime_api.h>
#include <gpuprims.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PEER_STATE_BYTES = 32 };

typedef struct {
  gpu_type type;
  gpu_op op;
  int n;
  const void *in, *second;
  void *state;    // on the device. It is not finished, which spares CUB a root or a logarithm.
  void *scratch;  // CUB's. NULL: only set scratch_bytes
  size_t scratch_bytes;
} peer_call;

// cudaErrorNotSupported where there is no such call.
cudaError_t transform_reduce(peer_call *call, cudaStream_t stream);

// Waits for that state, and gives its one or two results.
cudaError_t finish_transform_reduce(const peer_call *call, double results[2]);

// Whether cuBLAS has such a call, and is on the loader's path. Its state is its result.
bool cublas_serves(const peer_call *call);
void queue_cublas(void *call, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_STATISTICS_PEERS_H_
