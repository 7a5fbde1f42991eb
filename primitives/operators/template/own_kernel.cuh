// Hands a kernel that the caller wrote to the library, to be launched with scratch.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_OWN_KERNEL_CUH_
#define PRIMITIVES_OPERATORS_TEMPLATE_OWN_KERNEL_CUH_

#include "primitives/operators/template/call.cuh"

namespace gpuprims::internal {

struct own_kernel : gp_own_kernel {
  gpu_stream stream;

  // With no blocks, the grid has as many as can be resident.
  template <class Kernel>
  own_kernel(Kernel kernel, unsigned blocks, unsigned threads, unsigned shared_bytes,
             gpu_stream of_launch)
      : gp_own_kernel{}, stream(of_launch) {
    release = GP_MATCHING_LIBRARY;
    launch.kernel = handle_of(kernel);
    launch.blocks = blocks;
    launch.threads = threads;
    launch.shared_bytes = shared_bytes;
    // A failure here leaves no blocks, and run() then meets the same failure and reports it.
    if (blocks == 0 && threads > 0 && threads <= 1024)
      (void)gpu_internal_count_resident_blocks(this, stream, &launch.blocks);
  }

  template <class Kernel>
  const void *handle_of(Kernel kernel) {
    const void *handle = nullptr;
    const int error = get_handle(kernel_address(kernel), &handle);
    if (cuda_error == cudaSuccess) cuda_error = error;
    return handle;
  }

  // `grid` lies within the arguments, and gets this much scratch.
  template <class... Arguments>
  gpu_status run(gp_grid &grid, size_t scratch_bytes, uint32_t scheme_flags,
                 Arguments &...arguments) {
    void *pointers[] = {static_cast<void *>(&arguments)...};
    launch.arguments = pointers;
    launch.grid = &grid;
    launch.scratch_bytes = grid.scratch_bytes = scratch_bytes;
    grid.parts = launch.blocks;
    gp_use_scheme(scheme_flags, &launch);
    return gpu_internal_launch_own_kernel(this, stream);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_OWN_KERNEL_CUH_
