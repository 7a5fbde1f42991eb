#include "primitives/kernels/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_segmented_reduce_kernels(const gp_operation *operation) {
  return with_operator(*operation, segmented_reduce_family());
}

gp_kernels gp_segmented_arg_reduce_kernels(const gp_operation *operation) {
  return with_arg_operator(*operation, segmented_reduce_family());
}
