// A stream that may use only some of the device's multiprocessors. The GPU's tests and the
// simulator's each define it.
#ifndef TESTS_SUPPORT_GREEN_STREAM_H_
#define TESTS_SUPPORT_GREEN_STREAM_H_

#include <cuda_runtime_api.h>

#include <functional>

// Calls use(stream, its multiprocessors) for each way of getting one.
void with_green_streams(const std::function<void(cudaStream_t, unsigned)> &use);

#endif  // TESTS_SUPPORT_GREEN_STREAM_H_
