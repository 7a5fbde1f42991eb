#ifndef TESTS_NCCL_SHIM_H_
#define TESTS_NCCL_SHIM_H_

#include <gpuprims_nccl.h>

#include "tests/support/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

gpu_status shim_run_over_nccl(const shim_call *call, gpu_nccl_comm comm);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_NCCL_SHIM_H_
