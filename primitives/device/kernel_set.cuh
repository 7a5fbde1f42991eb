// A family's kernels, in the form in which all three providers use them. A kernel set has
//
//   kernel_for<Scheme, Op, variant>()   the kernel, which takes the family's arguments and then Op
//   variants(sizes, has_length)         a gp_variant_rule
//   are_tiled                           whether the finishing job is only to clear scratch
#ifndef PRIMITIVES_DEVICE_KERNEL_SET_CUH_
#define PRIMITIVES_DEVICE_KERNEL_SET_CUH_

#include "primitives/device/kernels.h"
#include "primitives/device/tile.cuh"

namespace gpuprims::internal {

// The defaults suit a family that has one kernel of tiles.
struct kernel_set {
  static constexpr bool are_tiled = true;
  static constexpr uint32_t variants(gp_sizes, bool) { return 1U << GP_ONLY_VARIANT; }
};

template <class Kernels, class Scheme, class Op>
constexpr uint32_t kVariants =
    Kernels::variants(kSizes<Op>, false) | Kernels::variants(kSizes<Op>, true) |
    uint32_t{Scheme::needs_second_launch} << GP_FINISHING_VARIANT;

// Naming this function instantiates the kernel of every variant that the operator has.
template <class Kernels, class Scheme, class Op, gp_variant variant = 0>
const void *address_of_variant([[maybe_unused]] gp_variant wanted) {
  if constexpr (variant == GP_VARIANTS) {
    return nullptr;
  } else if constexpr (!(kVariants<Kernels, Scheme, Op> >> variant & 1)) {
    return address_of_variant<Kernels, Scheme, Op, variant + 1>(wanted);
  } else if constexpr (variant == GP_FINISHING_VARIANT && Kernels::are_tiled) {
    return kernel_address(second_launch_clear_kernel<>);
  } else {
    return wanted == variant ? kernel_address(Kernels::template kernel_for<Scheme, Op, variant>())
                             : address_of_variant<Kernels, Scheme, Op, variant + 1>(wanted);
  }
}

template <class Kernels, class Scheme, class Op>
gp_kernels kernels_of() {
  static_assert(!Kernels::are_tiled || Scheme::waits_for_all_blocks || Scheme::numbers_states,
                "this scheme serves flat reductions only");
  gp_kernels kernels = {};
  kernels.sizes = kSizes<Op>;
  kernels.variants = kVariants<Kernels, Scheme, Op>;
  kernels.address_of = address_of_variant<Kernels, Scheme, Op>;
  kernels.schemes = Scheme::choices;
  kernels.own_scheme_flags = launch_flags_of<Scheme>();
  return kernels;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_KERNEL_SET_CUH_
