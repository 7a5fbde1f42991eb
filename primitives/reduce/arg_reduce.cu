#include "primitives/operators/arg.cuh"
#include "primitives/operators/catalog.cuh"
#include "primitives/reduce/kernel.cuh"
#include "primitives/reduce/kernels.h"

using namespace gpuprims::internal;

gp_kernels gp_arg_reduce_kernels(gp_operation operation) {
  return rows<GP_ROWS_ARG_REDUCE>::with_operator(operation, [](auto op) {
    using Op = arg_op<decltype(op)>;
    return kernels_of(reduce_kernel<built_schemes, Op>, short_reduce_kernel<Op>);
  });
}
