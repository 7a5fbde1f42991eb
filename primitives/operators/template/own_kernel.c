// Launches a kernel that the caller wrote. The caller has chosen its grid, so there is no plan to
// make: the library adds the scratch, and refuses a grid that could deadlock.
#include <nvtx3/nvToolsExt.h>

#include "primitives/host/call/launcher.h"
#include "primitives/host/cuda/memory.h"
#include "primitives/operators/template/handles.h"

static gpu_status look_up(const gp_context *context, const gp_own_kernel *own, const void *handle,
                          gp_function *found) {
  gp_last_use none = {0};
  GP_TRY(gp_cuda((cudaError_t)own->cuda_error, "finding the kernel"));
  return gp_look_up_callers(context, handle, &none, found);
}

gpu_status gpu_internal_count_resident_blocks(const gp_own_kernel *own, gpu_stream stream,
                                              uint32_t *blocks) {
  gp_context *context = NULL;
  gp_function function;
  GP_TRY(gp_current_context(&context));
  GP_TRY(look_up(context, own, own->launch.kernel, &function));
  gp_launch launch = own->launch;
  launch.kernel = function.handle;
  return gp_resident_blocks(context, &launch, stream, blocks);
}

static gpu_status prepare(const gp_context *context, const gp_own_kernel *own, gp_launch *launch,
                          gpu_stream stream) {
  if (launch->threads == 0 || launch->threads > 1024 || launch->threads % 32 != 0) {
    return GP_INVALID("config.threads is %u; it must be a multiple of 32, up to 1024",
                      launch->threads);
  }
  if (launch->blocks > INT32_MAX)
    return GP_INVALID("config.blocks is %u, which is more than a grid can have", launch->blocks);
  gp_function first;
  gp_function second = {0};
  GP_TRY(look_up(context, own, launch->kernel, &first));
  if (launch->flags & GP_LAUNCH_TWICE)
    GP_TRY(look_up(context, own, launch->second_kernel, &second));
  GP_TRY(gp_prepare_launch(context, first, second, launch, stream));
  if (launch->blocks > 0) return GPU_OK;
  return GP_FAIL(
      GPU_ERROR_UNSUPPORTED,
      "not one block of this kernel fits on the device; use fewer threads or less shared memory");
}

gpu_status gpu_internal_launch_own_kernel(const gp_own_kernel *own, gpu_stream stream) {
  gp_context *context = NULL;
  gp_launch launch = own->launch;
  gp_buffer out = {.name = "out",
                   .address = own->out,
                   .count = own->out_extent.bytes > 0,
                   .item_bytes = own->out_extent.bytes,
                   .alignment = own->out_extent.alignment};
  GP_TRY(gp_current_context(&context));
  GP_TRY(prepare(context, own, &launch, stream));
  GP_TRY(gp_locate(&out, stream));
  nvtxRangePushA("gpuprims.cuh");
  const gpu_status status = gp_queue_launch(context, &launch, NULL, stream);
  nvtxRangePop();
  return status;
}
