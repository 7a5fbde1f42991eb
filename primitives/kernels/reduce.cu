#include "primitives/kernels/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_reduce_kernels(const gp_operation *operation) {
  return with_operator(*operation, reduce_family());
}

gp_kernels gp_arg_reduce_kernels(const gp_operation *operation) {
  return with_arg_operator(*operation, reduce_family());
}
