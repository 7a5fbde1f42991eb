#include "primitives/host/launcher.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "primitives/host/scratch.h"

// What CUDA said about a kernel in one shape of block. Asking again would cost microseconds.
typedef struct {
  const void *kernel, *second_kernel;
  uint32_t threads, shared_bytes;
  int blocks_per_multiprocessor;
  bool can_overlap;
} known_kernel;

static int compare_kernels(const void *a, const void *b) {
  return memcmp(a, b, offsetof(known_kernel, blocks_per_multiprocessor));
}

static cudaError_t examine(const gp_context *context, const gp_launch *launch,
                           known_kernel *known) {
  struct cudaFuncAttributes attributes;
  // Loading the second kernel now means that it cannot fail to load once the first is queued.
  cudaError_t error = launch->second_kernel
                          ? cudaFuncGetAttributes(&attributes, launch->second_kernel)
                          : cudaSuccess;
  if (error == cudaSuccess) error = cudaFuncGetAttributes(&attributes, launch->kernel);
  if (error != cudaSuccess) return error;
  // Code compiled for an older architecture lacks the wait, even when it runs on a newer one.
  known->can_overlap = attributes.ptxVersion >= 90;
  if (launch->shared_bytes > (uint32_t)attributes.maxDynamicSharedSizeBytes) {
    error = cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 context->max_block_shared_bytes - (int)attributes.sharedSizeBytes);
  }
  if (error != cudaSuccess) return error;
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&known->blocks_per_multiprocessor,
                                                       launch->kernel, (int)launch->threads,
                                                       launch->shared_bytes);
}

static gpu_status get_to_know(gp_context *context, const gp_launch *launch, known_kernel *known) {
  *known = (known_kernel){.kernel = launch->kernel,
                          .second_kernel = launch->second_kernel,
                          .threads = launch->threads,
                          .shared_bytes = launch->shared_bytes};
  pthread_mutex_lock(&context->lock);
  known_kernel **found = (known_kernel **)tfind(known, &context->known_kernels, compare_kernels);
  if (found) *known = **found;
  pthread_mutex_unlock(&context->lock);
  if (found) return GPU_OK;

  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  const cudaError_t error = examine(context, launch, known);
  gp_restore_capture(mode);
  GP_TRY(gp_cuda(error, "loading a kernel"));

  known_kernel *kept = malloc(sizeof(*kept));
  if (!kept) return GPU_OK;  // it is only a cache
  *kept = *known;
  pthread_mutex_lock(&context->lock);
  found = (known_kernel **)tsearch(kept, &context->known_kernels, compare_kernels);
  if (!found || *found != kept) free(kept);
  pthread_mutex_unlock(&context->lock);
  return GPU_OK;
}

gpu_status gp_resident_blocks(gp_context *context, const gp_launch *launch, uint32_t *blocks) {
  known_kernel known;
  GP_TRY(get_to_know(context, launch, &known));
  *blocks = context->device.multiprocessors * known.blocks_per_multiprocessor;
  return GPU_OK;
}

gpu_status gp_prepare_launch(gp_context *context, gp_launch *launch) {
  known_kernel known;
  GP_TRY(get_to_know(context, launch, &known));
  if (known.can_overlap) launch->flags |= GP_LAUNCH_SECOND_OVERLAPS;
  if (!known.can_overlap) launch->flags &= ~GP_LAUNCH_OVERLAPS;
  if (!(launch->flags & GP_LAUNCH_RESIDENT)) return GPU_OK;

  if (!context->launches_cooperatively) {
    return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                   "this device has no cooperative launch; choose another scheme");
  }
  launch->flags &= ~GP_LAUNCH_OVERLAPS;
  const uint32_t fit = context->device.multiprocessors * known.blocks_per_multiprocessor;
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
