// Calls the driver without linking it, so that the tests start on a machine that has none.
#ifndef TESTS_GPU_DRIVER_H_
#define TESTS_GPU_DRIVER_H_

#include "primitives/host/cuda/driver.h"
#include "tests/support/harness.h"

#if CUDA_VERSION < 12050
CUresult cuGreenCtxStreamCreate(CUstream *stream, CUgreenCtx green, unsigned flags, int priority);
#endif

inline void *find_in_driver(const char *name) {
  void *function = nullptr;
  EXPECT_CUDA(gp_find_in_driver(name, std::max(CUDA_VERSION, 12050), &function));
  return function;
}

#define DRIVER(name, ...) \
  ASSERT_EQ(reinterpret_cast<decltype(name) *>(find_in_driver(#name))(__VA_ARGS__), CUDA_SUCCESS)

#endif  // TESTS_GPU_DRIVER_H_
