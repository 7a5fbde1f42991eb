// The jobs of peers/cub_states.h, done through gpuprims.cuh, and as sources to compile.
#ifndef BENCH_SUITES_JOBS_STATES_H_
#define BENCH_SUITES_JOBS_STATES_H_

#include <gpuprims.h>

#include "bench/peers/cub_states.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_status reduce_states(const peer_call *call, bool commutes, cudaStream_t stream);
gpu_status scan_states(const peer_call *call, cudaStream_t stream);

const char *source_of_states(int job, bool commutes);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_STATES_H_
