// The jobs of peers/cub_functors.h, done through gpuprims.cuh.
#ifndef BENCH_SUITES_JOBS_FUNCTORS_H_
#define BENCH_SUITES_JOBS_FUNCTORS_H_

#include <gpuprims.h>

#include "bench/peers/cub_functors.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_status run_functor_job(const peer_call *call, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_FUNCTORS_H_
