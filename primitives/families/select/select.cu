// The kernels of gpu_select(), of which each serves one width of what is tested.
#include "primitives/families/select/comparison.cuh"
#include "primitives/operators/built_in/catalog.cuh"

using namespace gpuprims::internal;

extern "C" gp_kernels gp_select_kernels(gp_operation operation) {
  switch (bytes_in(operation.in_type)) {
    case 1: return built_in_kernels<byte_select_kernels, comparison<int8_t>>();
    case 2: return built_in_kernels<select_kernels, comparison<int16_t>>();
    case 4: return built_in_kernels<select_kernels, comparison<int32_t>>();
    default: return built_in_kernels<select_kernels, comparison<int64_t>>();
  }
}
