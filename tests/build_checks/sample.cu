// A few kernels of each family, for checks on the generated code and on other architectures.
#include "primitives/kernels/families.cuh"

using namespace gpuprims::internal;

void instantiate(gp_kernels *kernels) {
  using Op = builtin_op<__nv_bfloat16, __nv_bfloat16, minimum>;
  kernels[0] = reduce_family()(Op{});
  kernels[1] = scan_family()(Op{});
  kernels[2] = segmented_reduce_family()(Op{});
  kernels[3] = segmented_scan_family()(Op{});
}
