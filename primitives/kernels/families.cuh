// The kernels that each primitive needs for one operator.
#ifndef PRIMITIVES_KERNELS_FAMILIES_CUH_
#define PRIMITIVES_KERNELS_FAMILIES_CUH_

#include "primitives/device/reduce.cuh"
#include "primitives/device/scan.cuh"
#include "primitives/device/segmented.cuh"
#include "primitives/kernels/kernels.h"
#include "primitives/kernels/operators.cuh"
#include "schemes/built.cuh"

namespace gpuprims::internal {

template <class Op>
gp_kernels kernels_of(void (*kernel)(gp_args, Op), const void *second_kernel) {
  static_assert(sizeof(Op) == sizeof(gp_operands), "the host passes gp_operands as the operator");
  return {kernel_address(kernel), second_kernel, sizes_of<Op>()};
}

struct reduce_family {
  template <class Op>
  gp_kernels operator()(Op) const {
    const void *second = nullptr;
    if constexpr (built_schemes::needs_second_launch)
      second = kernel_address(second_launch_reduce_kernel<Op>);
    return kernels_of(reduce_kernel<built_schemes, Op>, second);
  }
};

template <class Op>
gp_kernels tiled_kernels_of(void (*kernel)(gp_args, Op)) {
  const void *second = nullptr;
  if constexpr (built_schemes::needs_second_launch)
    second = kernel_address(second_launch_clear_kernel<>);
  return kernels_of(kernel, second);
}

struct scan_family {
  template <class Op>
  gp_kernels operator()(Op) const {
    return tiled_kernels_of(scan_kernel<built_schemes, Op>);
  }
};

template <bool scans>
struct segmented_family {
  template <class Op>
  gp_kernels operator()(Op) const {
    return tiled_kernels_of(segmented_kernel<built_schemes, Op, scans>);
  }
};

using segmented_reduce_family = segmented_family<false>;
using segmented_scan_family = segmented_family<true>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KERNELS_FAMILIES_CUH_
