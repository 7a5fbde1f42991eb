#include "primitives/keys/kernel.cuh"
#include "primitives/keys/kernels.h"
#include "primitives/operators/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_reduce_by_key_kernels(gp_operation operation) {
  return rows<GP_ROWS_REDUCE_BY_KEY>::with_operator(operation, [](auto op) {
    return tiled_kernels_of(keyed_kernel<built_schemes, line_op<decltype(op)>, false>);
  });
}
