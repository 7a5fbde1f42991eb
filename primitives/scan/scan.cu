#include "primitives/operators/catalog.cuh"
#include "primitives/scan/kernel.cuh"
#include "primitives/scan/kernels.h"

using namespace gpuprims::internal;

gp_kernels gp_scan_kernels(gp_operation operation) {
  return rows<GP_ROWS_SCAN>::with_operator<true>(operation, [](auto op) {
    using Op = decltype(op);
    return tiled_kernels_of(scan_kernel<built_schemes, Op, false>(),
                            scan_kernel<built_schemes, Op, true>());
  });
}
