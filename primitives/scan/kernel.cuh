// A scan's two kernels. Which one a call takes depends on its length and types; see layout.h.
#ifndef PRIMITIVES_SCAN_KERNEL_CUH_
#define PRIMITIVES_SCAN_KERNEL_CUH_

#include "primitives/scan/held.cuh"
#include "primitives/scan/staged.cuh"

namespace gpuprims::internal {

// An operator whose tiles never fit in registers has no code for that.
template <class Scheme, class Op, bool is_short, lengths calls = lengths::some>
constexpr auto scan_kernel() {
  if constexpr (is_short && GP_MAY_HOLD(kSizes<Op>)) {
    return held_scan_kernel<Scheme, Op>;
  } else {
    return staged_scan_kernel<Scheme, Op, calls>;
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_KERNEL_CUH_
