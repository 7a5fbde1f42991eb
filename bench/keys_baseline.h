// CUB's selections, runs and calls by key, behind a C interface.
#ifndef BENCH_KEYS_BASELINE_H_
#define BENCH_KEYS_BASELINE_H_

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SELECT_BELOW,     // items below the cut
  SELECT_MASKED,    // items whose byte in the mask is set
  INDICES_BELOW,    // their indices alone
  INDICES_MASKED,   // likewise
  PARTITION_BELOW,  // CUB leaves the rest at the end of `out`, backwards
  UNIQUE,
  RUN_LENGTHS,
  SUM_BY_KEY,
  SCAN_BY_KEY,
  KEYS_JOBS
} keys_job;

// Items are u8, f32 or i64, and their keys u8, i32 or i64. Masked items may have 16 bytes too.
typedef struct {
  keys_job job;
  int item_bytes, n;
  int cut;
  const void *in;
  const void *keys;  // or the mask
  void *out, *out_keys;
  int64_t *out_positions;  // indices or lengths
  int64_t *out_count;
  void *scratch;  // NULL: only set scratch_bytes
  size_t scratch_bytes;
} keys_call;

// cudaErrorNotSupported for other items.
cudaError_t baseline_keys(keys_call *call, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_KEYS_BASELINE_H_
