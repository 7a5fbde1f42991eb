// CUB behind a C interface: the benchmark's peer and the GPU tests' second opinion. It takes
// minutes to compile, so it includes nothing of the library's and is not rebuilt when that changes.
#ifndef BENCH_BASELINE_H_
#define BENCH_BASELINE_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Numbered as gpu_type and gpu_op are, which never changes.
enum {
  BASE_I8,
  BASE_U8,
  BASE_I16,
  BASE_U16,
  BASE_I32,
  BASE_U32,
  BASE_I64,
  BASE_U64,
  BASE_F16,
  BASE_BF16,
  BASE_F32,
  BASE_F64
};
enum { BASE_SUM, BASE_PROD, BASE_MIN, BASE_MAX, BASE_AND, BASE_OR, BASE_XOR };

typedef struct baseline_call baseline_call;

// Each returns cudaErrorNotSupported where this CUB, or this wrapper, has no such call.
typedef cudaError_t (*baseline_function)(baseline_call *call);

struct baseline_call {
  int in_type, out_type, op;
  bool exclusive;  // for f32 sums only
  const void *in;
  void *out;
  int64_t *out_index;
  int n;  // 32-bit lengths are CUB's faster form
  int segments;
  const int32_t *offsets;  // segments + 1 of them
  const int32_t *keys;     // each item's segment, for the calls by key
  void *scratch;           // NULL: only set scratch_bytes
  size_t scratch_bytes;
  cudaStream_t stream;
  // Set by a call that leaves its results in the scratch, in a layout of CUB's own. This moves them
  // to `out` and `out_index`, which is no part of CUB's time.
  baseline_function convert;
};

cudaError_t baseline_reduce(baseline_call *call);
cudaError_t baseline_arg_reduce(baseline_call *call);
cudaError_t baseline_scan(baseline_call *call);

cudaError_t baseline_segmented_reduce(baseline_call *call);

// For f32 and i32: arg-reductions and sums. The reductions by key leave out empty segments.
cudaError_t baseline_segmented_arg_reduce(baseline_call *call);
cudaError_t baseline_arg_reduce_by_key(baseline_call *call);
cudaError_t baseline_reduce_by_key(baseline_call *call);
cudaError_t baseline_scan_by_key(baseline_call *call);

// What only newer releases of CUB have, for f32: an arg-reduction, and sums.
cudaError_t baseline_fixed_size_arg_reduce(baseline_call *call);
cudaError_t baseline_fixed_size_reduce(baseline_call *call);
cudaError_t baseline_segmented_scan(baseline_call *call);
cudaError_t baseline_reproducible_reduce(baseline_call *call);  // the same bits on any GPU
cudaError_t baseline_reproducible_scan(baseline_call *call);    // the same bits on every run

// CUB_VERSION: major * 100000 + minor * 100 + patch.
int baseline_version(void);
bool baseline_is_optimized(void);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_BASELINE_H_
