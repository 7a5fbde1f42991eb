#include "primitives/operators/catalog.cuh"
#include "primitives/select/comparison.cuh"
#include "primitives/select/kernels.h"

using namespace gpuprims::internal;

gp_kernels gp_select_kernels(gp_operation operation) {
  switch (gp_format_of(operation.in_type).bytes) {
    case 1: return tiled_kernels_of(select_kernel<built_schemes, comparison<int8_t>>);
    case 2: return tiled_kernels_of(select_kernel<built_schemes, comparison<int16_t>>);
    case 4: return tiled_kernels_of(select_kernel<built_schemes, comparison<int32_t>>);
    default: return tiled_kernels_of(select_kernel<built_schemes, comparison<int64_t>>);
  }
}
