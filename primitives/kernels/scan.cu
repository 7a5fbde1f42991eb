#include "primitives/kernels/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_scan_kernels(const gp_operation *operation) {
  return with_operator(*operation, scan_family());
}
