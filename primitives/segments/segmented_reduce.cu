#include "primitives/operators/catalog.cuh"
#include "primitives/segments/kernel.cuh"
#include "primitives/segments/kernels.h"

using namespace gpuprims::internal;

gp_kernels gp_segmented_reduce_kernels(gp_operation operation) {
  return rows<GP_ROWS_SEGMENTED_REDUCE>::with_operator(operation, [](auto op) {
    return tiled_kernels_of(segmented_kernel<built_schemes, line_op<decltype(op)>, false>);
  });
}
