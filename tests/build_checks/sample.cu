// A few kernels of each family, for checks on the generated code and on other architectures.
#include "primitives/kernels/families.cuh"

using namespace gpuprims::internal;

template <class Op>
void instantiate(gp_kernels *kernels) {
  kernels[0] = reduce_family()(Op{});
  kernels[1] = scan_family()(Op{});
}

template void instantiate<builtin_op<float, float, sum>>(gp_kernels *);
template void instantiate<builtin_op<__nv_bfloat16, __nv_bfloat16, minimum>>(gp_kernels *);
