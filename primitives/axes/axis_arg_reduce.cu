#include "primitives/axes/dense_rows.cuh"
#include "primitives/axes/kernel.cuh"
#include "primitives/axes/kernels.h"
#include "primitives/operators/arg.cuh"
#include "primitives/operators/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_axis_arg_reduce_kernels(gp_operation operation) {
  return rows<GP_ROWS_AXIS_ARG_REDUCE>::with_operator(operation, [](auto op) {
    using Op = arg_op<decltype(op)>;
    return tiled_kernels_of(axes_kernel<built_schemes, Op, false>, dense_rows_kernel<Op>);
  });
}
