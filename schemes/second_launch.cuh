// A second kernel finishes, and the end of the first kernel orders everything. From sm_90 the
// second is launched early and waits on the device, which hides most of its cost.
#ifndef SCHEMES_SECOND_LAUNCH_CUH_
#define SCHEMES_SECOND_LAUNCH_CUH_

#include "schemes/scheme.cuh"

namespace gpuprims {

struct second_launch : scheme {
  static constexpr bool needs_second_launch = true;

  static __device__ void begin(completion &) { internal::let_next_kernel_start(); }

  static __device__ bool finishes(completion &) { return false; }
};

}  // namespace gpuprims

#endif  // SCHEMES_SECOND_LAUNCH_CUH_
