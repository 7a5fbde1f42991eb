// Launches the kernels that gpuprims.cuh compiles into the caller's program.
#include "primitives/host/driver.h"
#include "primitives/host/launcher.h"
#include "primitives/host/memory.h"

enum { FIRST_CHECKS_BYTES = offsetof(gp_launch_checks, may_run_in_place) + sizeof(int32_t) };

static gp_buffer buffer_of(const char *name, gp_array array) {
  return (gp_buffer){.name = name,
                     .address = array.address,
                     .count = array.count,
                     .item_bytes = array.item_bytes,
                     .alignment = array.alignment};
}

static gpu_status check_arrays(const gp_launch_checks *checks, gpu_stream stream) {
  gp_buffer in = buffer_of("in", checks->in);
  gp_buffer out = buffer_of("out", checks->out);
  GP_TRY(gp_locate(&in, stream));
  GP_TRY(gp_locate(&out, stream));
  return checks->may_run_in_place && in.address == out.address ? GPU_OK : gp_check_apart(&out, &in);
}

// Turns a cudaKernel_t into the function that the launcher wants.
static gpu_status load(const void **kernel) {
  return gp_from_driver(gp_driver.get_function((CUfunction *)kernel, (CUkernel)*kernel),
                        "loading a kernel");
}

gpu_status gpu_internal_resident_blocks_in(const gp_launch *launch, gpu_stream stream,
                                           uint32_t *blocks) {
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  gp_launch loaded = *launch;
  GP_TRY(load(&loaded.kernel));
  return gp_resident_blocks(context, &loaded, stream, blocks);
}

gpu_status gpu_internal_resident_blocks(const gp_launch *launch, uint32_t *blocks) {
  return gpu_internal_resident_blocks_in(launch, NULL, blocks);
}

gpu_status gpu_internal_launch(const gp_launch *launch, const gp_launch_checks *checks,
                               gpu_stream stream) {
  gp_launch_checks known;
  GP_TRY(gp_read_struct("checks", checks, FIRST_CHECKS_BYTES, &known, sizeof(known)));
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  GP_TRY(gp_cuda((cudaError_t)known.cuda_error, "finding the kernel"));
  if (launch->threads == 0 || launch->threads > 1024 || launch->threads % 32 != 0) {
    return GP_INVALID("config.threads is %u; it must be a multiple of 32, up to 1024",
                      launch->threads);
  }
  GP_TRY(check_arrays(&known, stream));
  if (launch->blocks > INT32_MAX)
    return GP_INVALID("the call needs more blocks than a grid can have");
  gp_launch prepared = *launch;
  GP_TRY(load(&prepared.kernel));
  if (prepared.second_kernel) GP_TRY(load(&prepared.second_kernel));
  GP_TRY(gp_prepare_launch(context, &prepared, stream));
  if (prepared.blocks == 0) {
    return GP_FAIL(
        GPU_ERROR_UNSUPPORTED,
        "not one block of this kernel fits on the device; use fewer threads or less shared memory");
  }
  return gp_queue_launch(context, &prepared, NULL, stream);
}
