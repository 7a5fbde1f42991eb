#include "primitives/operators/catalog.cuh"
#include "primitives/reduce/kernel.cuh"
#include "primitives/reduce/kernels.h"

using namespace gpuprims::internal;

gp_kernels gp_reduce_kernels(gp_operation operation) {
  return rows<GP_ROWS_REDUCE>::with_operator(operation, [](auto op) {
    using Op = decltype(op);
    if constexpr (!Op::sizes().converts) {
      return kernels_of(reduce_kernel<built_schemes, Op>, short_reduce_kernel<Op>);
    } else {
      return kernels_of(reduce_kernel<built_schemes, Op>);
    }
  });
}
