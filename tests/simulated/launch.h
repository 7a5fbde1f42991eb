#ifndef TESTS_SIMULATED_LAUNCH_H_
#define TESTS_SIMULATED_LAUNCH_H_

#include <cuda_runtime_api.h>

#include "primitives/device/platform.cuh"

// kernel<<<blocks, threads>>>(arguments...), for a compiler that lacks the syntax.
template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads,
                   Parameters... arguments) {
  void *pointers[] = {static_cast<void *>(&arguments)...};
  const cudaLaunchConfig_t config = {blocks, threads, 0, nullptr, nullptr, 0};
  return cudaLaunchKernelExC(&config, gpuprims::internal::kernel_address(kernel), pointers);
}

#endif  // TESTS_SIMULATED_LAUNCH_H_
