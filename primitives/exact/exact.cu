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
    return gp_kernels{
        kernel_address(exact_sum_kernel<built_schemes, T>),
        built_schemes::needs_second_launch ? gp_exact_finish_kernels(operation).kernel : nullptr,
        {sizeof(T), 0, 0, 0, 0, false, false, false, false, false, false, 0},
        0,
        0,
        nullptr};
  });
}
