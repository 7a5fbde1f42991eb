// A kernel of each family, for checks on the generated code and on other architectures.
#include "primitives/families/axes/kernel.cuh"
#include "primitives/families/exact/kernel.cuh"
#include "primitives/families/keys/kernel.cuh"
#include "primitives/families/reduce/kernel.cuh"
#include "primitives/families/rows/kernel.cuh"
#include "primitives/families/scan/kernel.cuh"
#include "primitives/families/segments/kernel.cuh"
#include "primitives/families/select/comparison.cuh"
#include "primitives/operators/built_in/catalog.cuh"

using namespace gpuprims::internal;

using Op = number_op<__nv_bfloat16, __nv_bfloat16, extremum<__nv_bfloat16, true>>;

void instantiate(gp_kernels *kernels) {
  *kernels++ = built_in_kernels<reduce_kernels, Op>();
  *kernels++ = built_in_kernels<scan_kernels, Op>();
  *kernels++ = built_in_kernels<segmented_kernels<false>, Op>();
  *kernels++ = built_in_kernels<segmented_kernels<true>, Op>();
  *kernels++ = built_in_kernels<rows_kernels<false>, Op>();
  *kernels++ = built_in_kernels<rows_kernels<true>, Op>();
  *kernels++ = built_in_kernels<exact_kernels, exact_operands<float>>();
  *kernels++ = built_in_kernels<exact_kernels, exact_operands<double>>();
  *kernels++ = built_in_kernels<exact_finish_kernels, exact_operands<double>>();
  *kernels++ = built_in_kernels<axes_kernels<false>, Op>();
  *kernels++ = built_in_kernels<axes_kernels<true>, Op>();
  *kernels++ = built_in_kernels<select_kernels, comparison<int16_t>>();
  *kernels++ = built_in_kernels<runs_kernels, same_type_op<uint64_t, sum>>();
  *kernels++ = built_in_kernels<keyed_kernels<false>, Op>();
  *kernels = built_in_kernels<keyed_kernels<true>, Op>();
}
