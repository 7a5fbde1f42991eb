// Reductions and scans along axes. A block brings a tile into shared memory, and from there on the
// view's strides no longer matter.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/families/axes/kernel/dense_rows.cuh"
#include "primitives/families/axes/kernel/paired_rows.cuh"
#include "primitives/families/axes/kernel/reduce.cuh"
#include "primitives/families/axes/kernel/scan.cuh"

namespace gpuprims::internal {

// With fewer blocks on an SM, each has more registers. Bulky values are handled so as not to need
// more.
template <class Op, bool scans, class T = typename Op::value>
constexpr int kAxesBlocksPerSm =
    scans && is_scaled<T>
        ? int{GP_SCALED_SCAN_BLOCKS_PER_SM}
        : GP_AXES_BLOCKS_PER_SM /
              ((sizeof(T) > 16 && !is_bulky<T>) || sizeof(typename Op::item) > 16 ? 2 : 1);

template <class Scheme, class Op, bool scans>
__global__ void __launch_bounds__(GP_AXES_THREADS, kAxesBlocksPerSm<Op, scans>)
    axes_kernel(const gp_axes_args args, const Op op) {
  follow_previous_kernel();
  for_each_tile<Scheme>(
      known_to_draw(args.grid),
      [&] {
        if (blockIdx.x < args.early_parts) prefetch_part<scans>(args, op.source, blockIdx.x);
      },
      [&](ticket own, unsigned) {
        await_pace(args.pace, own.tile);
        if constexpr (scans) {
          scan_part(args, op, own);
        } else {
          reduce_part(args, op, own);
        }
      });
}

template <bool scans>
struct axes_kernels : kernel_set {
  static constexpr uint32_t variants(gp_sizes sizes, bool has_length) {
    return scans ? 1U << GP_AXES_GENERAL : gp_axis_reduce_variants(sizes, has_length);
  }

  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    if constexpr (variant == GP_AXES_DENSE_ROWS) {
      return dense_rows_kernel<Op>;
    } else if constexpr (variant == GP_AXES_PAIRED_ROWS) {
      return paired_rows_kernel<Op>;
    } else {
      return axes_kernel<Scheme, Op, scans>;
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_CUH_
