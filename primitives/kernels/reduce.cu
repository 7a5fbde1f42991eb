#include "primitives/device/reduce.cuh"

#include "primitives/kernels/catalog.cuh"

using namespace gpuprims::internal;

namespace {

const auto reduce_kernels = [](auto op) {
  using Op = decltype(op);
  const void *second = nullptr;
  if constexpr (built_schemes::needs_second_launch) {
    second = kernel_address(second_launch_reduce_kernel<Op>);
  }
  return kernels_of(reduce_kernel<built_schemes, Op>, second);
};

}  // namespace

gp_kernels gp_reduce_kernels(const gp_operation *operation) {
  return with_operator(*operation, reduce_kernels);
}

gp_kernels gp_arg_reduce_kernels(const gp_operation *operation) {
  return with_arg_operator(*operation, reduce_kernels);
}
