// The jobs of peers/cub_programs.h, done through gpuprims.cuh, or in C where that is enough.
#ifndef BENCH_SUITES_JOBS_PROGRAMS_H_
#define BENCH_SUITES_JOBS_PROGRAMS_H_

#include <gpuprims.h>

#include "bench/peers/cub_programs.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_status run_program(const peer_call *call, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_PROGRAMS_H_
