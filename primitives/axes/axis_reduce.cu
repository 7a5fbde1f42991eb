#include "primitives/axes/kernel.cuh"
#include "primitives/axes/kernels.h"
#include "primitives/operators/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_axis_reduce_kernels(gp_operation operation) {
  return rows<GP_ROWS_AXIS_REDUCE>::with_operator(operation, [](auto op) {
    using Op = line_op<decltype(op)>;
    constexpr gp_sizes sizes = Op::sizes();
    // Statistics of integers are too rare to earn one.
    if constexpr (!sizes.fetches && !sizes.second &&
                  (!sizes.converts || is_float<typename Op::item>)) {
      return tiled_kernels_of(axes_kernel<built_schemes, Op, false>, dense_rows_kernel<Op>);
    } else {
      return tiled_kernels_of(axes_kernel<built_schemes, Op, false>);
    }
  });
}
