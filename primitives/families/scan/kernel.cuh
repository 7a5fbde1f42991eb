// The kernels of a flat scan. layout.c says which one a call takes.
#ifndef PRIMITIVES_FAMILIES_SCAN_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_SCAN_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/families/scan/held.cuh"
#include "primitives/families/scan/staged.cuh"

namespace gpuprims::internal {

struct scan_kernels : kernel_set {
  static constexpr uint32_t variants(gp_sizes sizes, bool has_length) {
    return gp_scan_variants(sizes, has_length);
  }

  // One staged kernel can serve calls with and without a length on the device, which keeps the
  // library small. A caller's wide values cannot spare the registers for that.
  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    if constexpr (variant == GP_SCAN_HELD) {
      return held_scan_kernel<Scheme, Op>;
    } else if constexpr (Op::sink_type::is_built_in) {
      return staged_scan_kernel<Scheme, Op, lengths::some>;
    } else {
      constexpr lengths calls = variant == GP_SCAN_STAGED ? lengths::none : lengths::all;
      return staged_scan_kernel<Scheme, Op, calls>;
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SCAN_KERNEL_CUH_
