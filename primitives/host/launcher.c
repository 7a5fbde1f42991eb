#include "primitives/host/launcher.h"

#include <string.h>

#include "primitives/host/driver.h"
#include "primitives/host/scratch.h"

// Nothing about a kernel is remembered: once its module is unloaded, its handle can name another.
// The driver answers each question in tens of nanoseconds.

static gpu_status load(const void *kernel, CUfunction *function) {
  return gp_from_driver(gp_driver.get_function(function, (CUkernel)kernel), "loading a kernel");
}

static gpu_status ask(CUfunction function, CUfunction_attribute attribute, int *value) {
  return gp_from_driver(gp_driver.get_function_attribute(value, attribute, function),
                        "examining a kernel");
}

// Code compiled for an older architecture lacks the wait, even when it runs on a newer one.
static gpu_status overlap_only_if_it_waits(CUfunction function, uint32_t flag, gp_launch *launch) {
  int version = 0;
  GP_TRY(ask(function, CU_FUNC_ATTRIBUTE_PTX_VERSION, &version));
  if (version < 90) launch->flags &= ~flag;
  return GPU_OK;
}

// Loads the first kernel, and lets it have the launch's shared memory.
static gpu_status make_ready(const gp_context *context, const gp_launch *launch,
                             CUfunction *function) {
  int allowed = 0;
  int fixed = 0;
  GP_TRY(load(launch->kernel, function));
  if (launch->shared_bytes == 0) return GPU_OK;
  GP_TRY(ask(*function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, &allowed));
  if (launch->shared_bytes <= (uint32_t)allowed) return GPU_OK;
  GP_TRY(ask(*function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &fixed));
  return gp_cuda(cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      context->max_block_shared_bytes - fixed),
                 "giving a kernel shared memory");
}

// A stream of a green context has only some of the device's.
static gpu_status count_multiprocessors(const gp_context *context, gpu_stream stream,
                                        uint32_t *count) {
  const char *doing = "examining `stream`";
  CUgreenCtx green = NULL;
  CUdevResource share = {.sm.smCount = context->device.multiprocessors};
  GP_TRY(gp_from_driver(gp_driver.get_green_context(stream, &green), doing));
  if (green)
    GP_TRY(gp_from_driver(gp_driver.get_green_resource(green, &share, CU_DEV_RESOURCE_TYPE_SM),
                          doing));
  *count = share.sm.smCount;
  return GPU_OK;
}

static gpu_status count_resident(const gp_context *context, const gp_launch *launch,
                                 gpu_stream stream, uint32_t *blocks) {
  uint32_t multiprocessors = 0;
  int on_each = 0;
  GP_TRY(count_multiprocessors(context, stream, &multiprocessors));
  GP_TRY(gp_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                     &on_each, launch->kernel, (int)launch->threads, launch->shared_bytes),
                 "examining a kernel"));
  *blocks = multiprocessors * on_each;
  return GPU_OK;
}

static gpu_status fit_resident_grid(const gp_context *context, gp_launch *launch,
                                    gpu_stream stream) {
  if (!context->launches_cooperatively) {
    return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                   "this device has no cooperative launch; choose another scheme");
  }
  launch->flags &= ~GP_LAUNCH_OVERLAPS;
  uint32_t fit = 0;
  GP_TRY(count_resident(context, launch, stream, &fit));
  if (launch->blocks <= fit) return GPU_OK;
  if (fit == 0 || !(launch->flags & GP_LAUNCH_SHRINKS)) {
    return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                   "%u blocks of %u threads could deadlock: only %u can be resident at once; "
                   "launch no more than that",
                   launch->blocks, launch->threads, fit);
  }
  launch->blocks = fit;
  return GPU_OK;
}

gpu_status gp_load_kernel(const void *kernel) {
  CUfunction function = NULL;
  return load(kernel, &function);
}

gpu_status gp_resident_blocks(const gp_context *context, const gp_launch *launch, gpu_stream stream,
                              uint32_t *blocks) {
  CUfunction function = NULL;
  GP_TRY(make_ready(context, launch, &function));
  return count_resident(context, launch, stream, blocks);
}

gpu_status gp_prepare_launch(const gp_context *context, gp_launch *launch, gpu_stream stream) {
  CUfunction function = NULL;
  GP_TRY(make_ready(context, launch, &function));
  GP_TRY(overlap_only_if_it_waits(function, GP_LAUNCH_OVERLAPS, launch));
  if (launch->flags & GP_LAUNCH_TWICE) {
    // Loaded now, it cannot fail to load once the first is queued.
    GP_TRY(load(launch->second_kernel, &function));
    launch->flags |= GP_LAUNCH_SECOND_OVERLAPS;
    GP_TRY(overlap_only_if_it_waits(function, GP_LAUNCH_SECOND_OVERLAPS, launch));
  }
  return launch->flags & GP_LAUNCH_RESIDENT ? fit_resident_grid(context, launch, stream) : GPU_OK;
}

static cudaError_t queue_kernel(const void *kernel, void **arguments, cudaLaunchConfig_t config,
                                bool resident, bool overlaps) {
  cudaLaunchAttribute attribute = {.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
  if (!resident) {
    attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute.val.programmaticStreamSerializationAllowed = 1;
  }
  config.attrs = &attribute;
  config.numAttrs = resident || overlaps;
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

static cudaError_t queue_kernels(const gp_launch *launch, void *scratch, gpu_stream stream) {
  memcpy(launch->scratch_argument, (const void *)&scratch, sizeof(scratch));
  const cudaLaunchConfig_t first = {.gridDim = {launch->blocks, 1, 1},
                                    .blockDim = {launch->threads, 1, 1},
                                    .dynamicSmemBytes = launch->shared_bytes,
                                    .stream = stream};
  cudaError_t error =
      queue_kernel(launch->kernel, launch->arguments, first, launch->flags & GP_LAUNCH_RESIDENT,
                   launch->flags & GP_LAUNCH_OVERLAPS);
  if (error != cudaSuccess || !(launch->flags & GP_LAUNCH_TWICE)) return error;

  const cudaLaunchConfig_t second = {
      .gridDim = {1, 1, 1}, .blockDim = {32, 1, 1}, .stream = stream};
  error = queue_kernel(launch->second_kernel, launch->arguments, second, false,
                       launch->flags & GP_LAUNCH_SECOND_OVERLAPS);
  // Nothing else will clear what the first kernel wrote.
  if (error != cudaSuccess) (void)cudaMemsetAsync(scratch, 0, launch->scratch_bytes, stream);
  return error;
}

gpu_status gp_queue_launch(gp_context *context, const gp_launch *launch, gpu_workspace *workspace,
                           gpu_stream stream) {
  gp_loan loan;
  GP_TRY(gp_borrow_scratch(context, launch->scratch_bytes, workspace, stream, &loan));
  const cudaError_t error = queue_kernels(launch, loan.memory, stream);
  const gpu_status returned = gp_return_scratch(&loan, stream);
  return error == cudaSuccess ? returned : gp_cuda(error, "launching a kernel");
}
