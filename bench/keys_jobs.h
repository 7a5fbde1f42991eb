// The jobs of keys_baseline.h, done by gpuprims.
#ifndef BENCH_KEYS_JOBS_H_
#define BENCH_KEYS_JOBS_H_

#include <gpuprims.h>

#include "bench/keys_baseline.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_type item_type_of(int item_bytes);
gpu_type key_type_of(int item_bytes);

// A partition's rest goes to out_keys.
gpu_status run_keys_job(const keys_call *call, const gpu_options *options, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_KEYS_JOBS_H_
