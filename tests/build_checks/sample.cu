// A kernel of each family, for checks on the generated code and on other architectures.
#include "primitives/axes/dense_rows.cuh"
#include "primitives/axes/kernel.cuh"
#include "primitives/exact/kernel.cuh"
#include "primitives/keys/kernel.cuh"
#include "primitives/operators/catalog.cuh"
#include "primitives/reduce/kernel.cuh"
#include "primitives/scan/kernel.cuh"
#include "primitives/segments/kernel.cuh"
#include "primitives/select/comparison.cuh"

using namespace gpuprims::internal;

void instantiate(gp_kernels *kernels) {
  using Op = number_op<__nv_bfloat16, __nv_bfloat16, extremum<__nv_bfloat16, true>>;
  kernels[0] = kernels_of(reduce_kernel<built_schemes, Op>, short_reduce_kernel<Op>);
  kernels[1] =
      tiled_kernels_of(staged_scan_kernel<built_schemes, Op>, held_scan_kernel<built_schemes, Op>);
  kernels[2] = tiled_kernels_of(segmented_kernel<built_schemes, Op, false>);
  kernels[3] = tiled_kernels_of(segmented_kernel<built_schemes, Op, true>);
  kernels[4].kernel = kernel_address(exact_sum_kernel<built_schemes, float>);
  kernels[5].kernel = kernel_address(exact_sum_kernel<built_schemes, double>);
  kernels[6].kernel = kernel_address(exact_finish_kernel<>);
  kernels[7] = tiled_kernels_of(axes_kernel<built_schemes, Op, false>, dense_rows_kernel<Op>);
  kernels[8] = tiled_kernels_of(axes_kernel<built_schemes, Op, true>);
  kernels[9] = tiled_kernels_of(select_kernel<built_schemes, comparison<int16_t>>);
  kernels[10] = tiled_kernels_of(runs_kernel<built_schemes, same_type_op<uint64_t, sum>>);
  kernels[11] = tiled_kernels_of(keyed_kernel<built_schemes, Op, false>);
  kernels[12] = tiled_kernels_of(keyed_kernel<built_schemes, Op, true>);
}
