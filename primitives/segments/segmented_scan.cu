#include "primitives/operators/catalog.cuh"
#include "primitives/segments/kernel.cuh"
#include "primitives/segments/kernels.h"

using namespace gpuprims::internal;

gp_kernels gp_segmented_scan_kernels(gp_operation operation) {
  return rows<GP_ROWS_SEGMENTED_SCAN>::with_operator<true>(operation, [](auto op) {
    return tiled_kernels_of(segmented_kernel<built_schemes, decltype(op), true>);
  });
}
