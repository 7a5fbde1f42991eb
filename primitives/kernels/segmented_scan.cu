#include "primitives/kernels/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_segmented_scan_kernels(const gp_operation *operation) {
  return with_operator(*operation, segmented_scan_family());
}
