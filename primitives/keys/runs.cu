#include "primitives/keys/runs.cuh"

#include "primitives/keys/kernels.h"
#include "primitives/operators/catalog.cuh"

using namespace gpuprims::internal;

gp_kernels gp_runs_kernels(gp_operation) {
  return tiled_kernels_of(runs_kernel<built_schemes, same_type_op<uint64_t, sum>>);
}
