// The kernels of exact sums, of which there is one for each type of item.
#include "primitives/families/exact/kernel.cuh"
#include "primitives/operators/built_in/catalog.cuh"

using namespace gpuprims::internal;

extern "C" gp_kernels gp_exact_finish_kernels(gp_operation) {
  return built_in_kernels<exact_finish_kernels, exact_operands<double>>();
}

extern "C" gp_kernels gp_exact_kernels(gp_operation operation) {
  return entries<GP_ENTRIES_EXACT>::with_type(operation.in_type, [](auto entry) {
    return built_in_kernels<exact_kernels, exact_operands<typename decltype(entry)::item>>();
  });
}
