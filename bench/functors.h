// Work that needs an index, two inputs or two outputs: by gpuprims.cuh, and by CUB with iterators.
#ifndef BENCH_FUNCTORS_H_
#define BENCH_FUNCTORS_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { DOT, RECURRENCE, RUNNING_MAX_I32, RUNNING_MAX_I64, FUNCTOR_JOBS } functor_job;

typedef struct {
  functor_job job;
  int n;
  const float *a, *b;  // a running maximum reads only a
  float *out;
  void *out_indices;
  void *scratch;  // CUB's. NULL: only set scratch_bytes
  size_t scratch_bytes;
} functor_call;

// Returns false on failure.
bool queue_functors(const functor_call *call, cudaStream_t stream);

// Its input is a transform of zipped arrays, or of the index alone.
cudaError_t baseline_zipped(functor_call *call, cudaStream_t stream);
cudaError_t baseline_counted(functor_call *call, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_FUNCTORS_H_
