#include "tests/support/green_stream.h"

#include "tests/gpu/driver.h"

void with_green_streams(const std::function<void(cudaStream_t, unsigned)> &use) {
  CUdevResource whole = {};
  CUdevResource share = {};
  CUdevResourceDesc description = nullptr;
  CUgreenCtx green = nullptr;
  unsigned groups = 1;
  ASSERT_CUDA(cudaSetDevice(0));
  DRIVER(cuDeviceGetDevResource, 0, &whole, CU_DEV_RESOURCE_TYPE_SM);
  DRIVER(cuDevSmResourceSplitByCount, &share, &groups, &whole, nullptr, 0, 16);
  DRIVER(cuDevResourceGenerateDesc, &description, &share, 1);
  DRIVER(cuGreenCtxCreate, &green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);

  CUstream stream = nullptr;
  DRIVER(cuGreenCtxStreamCreate, &stream, green, CU_STREAM_NON_BLOCKING, 0);
  use(stream, share.sm.smCount);
  ASSERT_CUDA(cudaStreamDestroy(stream));

  CUcontext context = nullptr;
  DRIVER(cuCtxFromGreenCtx, &context, green);
  DRIVER(cuCtxSetCurrent, context);
  use(Stream(), share.sm.smCount);
  use(nullptr, share.sm.smCount);
  EXPECT_OK(shim_release_scratch());
  ASSERT_CUDA(cudaSetDevice(0));
  DRIVER(cuGreenCtxDestroy, green);
}
