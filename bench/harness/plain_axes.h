// The right results along an axis, by plain loops on the device.
#ifndef BENCH_HARNESS_PLAIN_AXES_H_
#define BENCH_HARNESS_PLAIN_AXES_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A dense array of [pieces, outer, length, inner], worked along its pieces and its length.
typedef struct {
  size_t pieces, outer, length, inner;
} dense_view;

// A sum, minimum or maximum of a gpu_type, or its inclusive scan. `indices` may be NULL.
cudaError_t work_plainly(dense_view view, int type, int op, bool scans, const void *in, void *out,
                         int64_t *indices);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_HARNESS_PLAIN_AXES_H_
