// The second launch of any tiled kernel, whatever its operator, so that NVRTC need not make one.
#include "primitives/device/tile.cuh"
#include "schemes/built.cuh"

using namespace gpuprims::internal;

template <class Schemes>
static const void *clearing_kernel_of() {
  if constexpr (Schemes::needs_second_launch) return kernel_address(second_launch_clear_kernel<>);
  return nullptr;
}

extern "C" const void *gp_clearing_kernel() { return clearing_kernel_of<built_schemes>(); }
