// The jobs of peers/cub_keys.h, done by gpuprims.
#ifndef BENCH_SUITES_JOBS_KEYS_H_
#define BENCH_SUITES_JOBS_KEYS_H_

#include <gpuprims.h>

#include "bench/peers/cub_keys.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_type item_type_of(int item_bytes);
gpu_type key_type_of(int item_bytes);

// A partition's rest goes to out_keys.
gpu_status run_keys_job(const peer_call *call, const gpu_options *options, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_KEYS_H_
