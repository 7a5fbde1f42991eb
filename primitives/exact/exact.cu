#include "primitives/exact/kernel.cuh"
#include "primitives/exact/kernels.h"
#include "primitives/operators/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_exact_finish_kernels(gp_operation) {
  return {kernel_address(exact_finish_kernel<>), nullptr, {}, 0, 0, nullptr};
}

gp_kernels gp_exact_kernels(gp_operation operation) {
  return rows<GP_ROWS_EXACT>::with_row(operation, [&](auto row) {
    using T = typename decltype(row)::item;
    gp_sizes sizes = {};
    sizes.input = sizeof(T);
    return gp_kernels{
        kernel_address(exact_sum_kernel<built_schemes, T>),
        built_schemes::needs_second_launch ? gp_exact_finish_kernels(operation).kernel : nullptr,
        sizes,
        0,
        0,
        nullptr};
  });
}
