// Operators that are written once, for gpu_op_compile() and for gpuprims.cuh.
#ifndef BENCH_SUITES_JOBS_COMPILED_H_
#define BENCH_SUITES_JOBS_COMPILED_H_

#include "tests/support/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

// Every operator's, whether it reads them or not.
typedef struct {
  const float *weights;
  float number;
} compiled_params;

typedef struct {
  const char *source;
  size_t item_bytes, result_bytes;
  // Makes the call by the CUDA header's quickest form.
  gpu_status (*run_by_header)(const shim_call *call);
} compiled_operator;

// The first has every layout, and the second reduces any view. The others are a flat reduction
// each, and a scan of rows.
extern const compiled_operator compiled_sum, compiled_ordered_sum, compiled_box, compiled_weighted,
    compiled_returns;

#ifdef __cplusplus
}
#endif

#endif  // BENCH_SUITES_JOBS_COMPILED_H_
