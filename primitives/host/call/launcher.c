#include "primitives/host/call/launcher.h"

#include "primitives/host/cuda/driver.h"
#include "primitives/host/scratch/scratch.h"

static gpu_status allow_shared_memory(const gp_context *context, const gp_launch *launch) {
  const CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  int allowed = 0;
  int fixed = 0;
  if (launch->shared_bytes > 0) GP_TRY(gp_ask_kernel(launch->kernel, limit, &allowed));
  if (launch->shared_bytes <= (uint32_t)allowed) return GPU_OK;
  GP_TRY(gp_ask_kernel(launch->kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &fixed));
  return gp_from_driver(gp_driver.set_function_attribute((CUfunction)launch->kernel, limit,
                                                         context->max_block_shared_bytes - fixed),
                        "giving a kernel shared memory");
}

gpu_status gp_resident_blocks(const gp_context *context, const gp_launch *launch, gpu_stream stream,
                              uint32_t *blocks) {
  uint32_t multiprocessors = 0;
  int on_each = 0;
  GP_TRY(allow_shared_memory(context, launch));
  GP_TRY(gp_count_multiprocessors(context, stream, &multiprocessors));
  GP_TRY(gp_from_driver(gp_driver.get_occupancy(&on_each, (CUfunction)launch->kernel,
                                                (int)launch->threads, launch->shared_bytes),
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
  uint32_t fit = 0;
  GP_TRY(gp_resident_blocks(context, launch, stream, &fit));
  const bool gives_way = launch->blocks > fit && launch->flags & GP_LAUNCH_NUMBERS;
  launch->flags &= ~(gives_way ? GP_LAUNCH_RESIDENT : GP_LAUNCH_OVERLAPS);
  if (gives_way || launch->blocks <= fit) return GPU_OK;
  if (fit == 0 || !(launch->flags & GP_LAUNCH_SHRINKS)) {
    return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                   "%u blocks of %u threads could deadlock: only %u can be resident at once; "
                   "launch no more than that",
                   launch->blocks, launch->threads, fit);
  }
  launch->blocks = fit;
  return GPU_OK;
}

gpu_status gp_prepare_launch(const gp_context *context, gp_function first, gp_function second,
                             gp_launch *launch, gpu_stream stream) {
  launch->kernel = first.handle;
  launch->second_kernel = second.handle;
  bool must_not_overlap = false;
  if (!gp_driver.captures_overlap && stream) GP_TRY(gp_is_capturing(stream, &must_not_overlap));
  if (!first.can_overlap || must_not_overlap) launch->flags &= ~GP_LAUNCH_OVERLAPS;
  if (second.can_overlap && !must_not_overlap) launch->flags |= GP_LAUNCH_SECOND_OVERLAPS;
  return launch->flags & GP_LAUNCH_RESIDENT ? fit_resident_grid(context, launch, stream)
                                            : allow_shared_memory(context, launch);
}

static CUresult queue_kernel(const gp_launch *launch, gpu_stream stream) {
  const bool resident = launch->flags & GP_LAUNCH_RESIDENT;
  CUlaunchAttribute attribute = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
  if (!resident) {
    attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    attribute.value.programmaticStreamSerializationAllowed = 1;
  }
  const CUlaunchConfig config = {.gridDimX = launch->blocks,
                                 .gridDimY = 1,
                                 .gridDimZ = 1,
                                 .blockDimX = launch->threads,
                                 .blockDimY = 1,
                                 .blockDimZ = 1,
                                 .sharedMemBytes = launch->shared_bytes,
                                 .hStream = stream,
                                 .attrs = &attribute,
                                 .numAttrs = resident || launch->flags & GP_LAUNCH_OVERLAPS};
  return gp_driver.launch(&config, (CUfunction)launch->kernel, launch->arguments, NULL);
}

static CUresult queue_kernels(const gp_launch *launch, void *scratch, gpu_stream stream) {
  launch->grid->scratch = scratch;
  CUresult result = queue_kernel(launch, stream);
  if (result != CUDA_SUCCESS || !(launch->flags & GP_LAUNCH_TWICE)) return result;

  const gp_launch second = {
      .kernel = launch->second_kernel,
      .arguments = launch->arguments,
      .blocks = 1,
      .threads = 32,
      .flags = launch->flags & GP_LAUNCH_SECOND_OVERLAPS ? GP_LAUNCH_OVERLAPS : 0};
  result = queue_kernel(&second, stream);
  // Nothing else will clear what the first kernel wrote.
  if (result != CUDA_SUCCESS) (void)cudaMemsetAsync(scratch, 0, launch->scratch_bytes, stream);
  return result;
}

static void set_scratch_mode(const gp_launch *launch, const gp_scratch_lease *lease) {
  gp_grid *grid = launch->grid;
  grid->scratch_mode = lease->numbered_bytes > 0 ? GP_SCRATCH_NUMBERED : GP_SCRATCH_ZEROED;
  if (launch->flags & GP_LAUNCH_RESIDENT) grid->scratch_mode |= GP_SCRATCH_WITHOUT_TICKETS;
  if (lease->numbered_bytes > 0) grid->scratch_bytes = lease->numbered_bytes;
}

gpu_status gp_queue_launch(gp_context *context, const gp_launch *launch, gpu_workspace *workspace,
                           gpu_stream stream) {
  gp_scratch_lease lease;
  const gp_scratch_request request = {.bytes = launch->scratch_bytes,
                                      .may_be_numbered = launch->flags & GP_LAUNCH_NUMBERS};
  GP_TRY(gp_borrow_scratch(context, request, workspace, stream, &lease));
  if (request.may_be_numbered) set_scratch_mode(launch, &lease);
  const CUresult result = queue_kernels(launch, lease.memory, stream);
  const gpu_status returned = gp_return_scratch(&lease, stream);
  return result == CUDA_SUCCESS ? returned : gp_from_driver(result, "launching a kernel");
}
