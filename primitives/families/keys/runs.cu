// The kernels of gpu_runs(), which serve every type of key.
#include "primitives/families/keys/runs.cuh"

#include "primitives/operators/built_in/catalog.cuh"

using namespace gpuprims::internal;

extern "C" gp_kernels gp_runs_kernels(gp_operation) {
  return built_in_kernels<runs_kernels, same_type_op<uint64_t, sum>>();
}
