#include "primitives/axes/kernel.cuh"
#include "primitives/axes/kernels.h"
#include "primitives/operators/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_axis_scan_kernels(gp_operation operation) {
  return rows<GP_ROWS_AXIS_SCAN>::with_operator<true>(operation, [](auto op) {
    return tiled_kernels_of(axes_kernel<built_schemes, decltype(op), true>);
  });
}
