// Reductions and scans along axes. A block brings a tile into shared memory, and from there on the
// view's strides no longer matter.
#ifndef PRIMITIVES_AXES_KERNEL_CUH_
#define PRIMITIVES_AXES_KERNEL_CUH_

#include "primitives/axes/dense_rows.cuh"
#include "primitives/axes/reduce.cuh"
#include "primitives/axes/scan.cuh"
#include "primitives/device/tile.cuh"

namespace gpuprims::internal {

// Fewer blocks have more registers. Bulky values are handled so as not to need them.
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
  // No part looks back over all the others, so only tickets tell when the call's number is free.
  gp_grid grid = args.grid;
  grid.granted &= ~uint32_t{GP_GRANTED_RESIDENCE};
  for_each_tile<Scheme>(
      grid,
      [&] {
        if (blockIdx.x < args.early_parts) prefetch_part(args, op.source, blockIdx.x);
      },
      [&](ticket own, unsigned) {
        await_turn(args.pace, own.tile);
        if constexpr (scans) {
          scan_part(args, op, own);
        } else {
          reduce_part(args, op, own);
        }
      });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_KERNEL_CUH_
