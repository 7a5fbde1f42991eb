// Kernels written with gpuprims.cuh, and their peers.
#ifndef BENCH_SUITES_JOBS_IN_KERNEL_H_
#define BENCH_SUITES_JOBS_IN_KERNEL_H_

#include <gpuprims.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { BARRIER, ALL_REDUCE, FUSED_DOT } in_kernel_job;

enum { ROUNDS = 1000, ROUND_THREADS = 256 };

// ROUNDS barriers or all-reduces at one block per SM, ours or on cooperative groups. memory[0]
// receives a checksum; the rest is scratch, two floats a block. Returns false on failure.
bool queue_rounds(in_kernel_job job, bool ours, unsigned blocks, float *memory, gpu_stream stream);

// The CUDA header's sum and inclusive scan, with an operator of the caller's.
gpu_status queue_header_sum(bool scans, const float *in, float *out, size_t n, gpu_stream stream);

bool queue_dot(const float *a, const float *b, size_t n, float *out, gpu_stream stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_IN_KERNEL_H_
