// From a checked call to its kernels and grid.
#include <string.h>

#include "primitives/host/call.h"
#include "primitives/host/launcher.h"
#include "primitives/host/memory.h"
#include "primitives/kernels/kernels.h"

enum {
  FIRST_CALL_BYTES = offsetof(gpu_call, segments) + sizeof(gpu_segments *),
  FIRST_PLAN_BYTES = offsetof(gpu_plan, scratch_bytes) + sizeof(size_t),
};

static gp_kernels find_kernels(const gp_call *call) {
  const gpu_call *shape = &call->shape;
  const gp_operation operation = {shape->in_type, shape->out_type, shape->op,
                                  call->options.flags & GPU_SKIP_NAN};
  if (gp_is_exact(call)) return gp_exact_kernels(&operation);
  if (call->checks_offsets) return gp_check_offsets_kernels(&operation);
  if (gp_is_scan(call))
    return (shape->segments ? gp_segmented_scan_kernels : gp_scan_kernels)(&operation);
  if (shape->primitive == GPU_ARG_REDUCE)
    return (shape->segments ? gp_segmented_arg_reduce_kernels : gp_arg_reduce_kernels)(&operation);
  return (shape->segments ? gp_segmented_reduce_kernels : gp_reduce_kernels)(&operation);
}

static void lay_out(const gp_call *call, gp_sizes sizes, gp_plan *plan) {
  const gpu_segments *segments = call->shape.segments;
  const gp_device device = plan->context->device;
  gp_args *args = &plan->args;
  if (segments) {
    args->segments = segments->count;
    args->row_length = args->n / gp_max(segments->count, 1);
    args->offset_bytes = segments->offsets ? gp_type_bytes(segments->offsets_type) : 0;
    gp_lay_out_segments(device, sizes, gp_is_scan(call), args, &plan->launch);
  } else if (gp_is_exact(call)) {
    gp_lay_out_exact(device, sizes, args, &plan->launch);
  } else if (gp_is_scan(call)) {
    gp_lay_out_scan(device, sizes, args, &plan->launch);
  } else {
    gp_lay_out_reduce(device, sizes, args, &plan->launch);
  }
}

static gpu_status load(const void *kernel, const void **function) {
  return gp_cuda(cudaGetFuncBySymbol((cudaFunction_t *)function, kernel), "loading a kernel");
}

gpu_status gp_make_plan(const gp_call *call, gpu_stream stream, gp_plan *plan) {
  *plan = (gp_plan){.args = gp_args_of(call->shape.n)};
  if (call->options.flags & GPU_REVERSE) plan->args.direction = -1;
  plan->args.exclusive = call->shape.primitive == GPU_SCAN_EXCLUSIVE;
  GP_TRY(gp_current_context(&plan->context));
  GP_TRY(gp_choose_scheme(call, plan->context, &plan->scheme));
  const gp_kernels kernels = find_kernels(call);
  lay_out(call, kernels.sizes, plan);
  if (plan->args.parts == UINT32_MAX)
    return GP_INVALID("`n` (%zu), or the number of segments, is more than any GPU holds",
                      call->shape.n);

  plan->args.scheme = plan->scheme->id;
  gp_use_scheme(plan->scheme->launch_flags, &plan->launch);
  GP_TRY(load(kernels.kernel, &plan->launch.kernel));
  if (plan->launch.flags & GP_LAUNCH_TWICE)
    GP_TRY(load(kernels.second_kernel, &plan->launch.second_kernel));
  return gp_prepare_launch(plan->context, &plan->launch, stream);
}

gpu_status gpu_describe(const gpu_call *call, const gpu_options *options, gpu_plan *plan) {
  gp_call checked = {0};
  GP_TRY(gp_read_struct("call", call, FIRST_CALL_BYTES, &checked.shape, sizeof(checked.shape)));
  GP_TRY(gp_check_struct("plan", plan, FIRST_PLAN_BYTES));
  GP_TRY(gp_check(&checked, options));
  gp_plan made;
  GP_TRY(gp_make_plan(&checked, NULL, &made));
  // The same call needs the second kernel at another length, or under another scheme.
  const void *second_kernel = find_kernels(&checked).second_kernel;
  if (second_kernel) GP_TRY(load(second_kernel, &made.launch.second_kernel));

  const gpu_plan described = {
      .size = plan->size,
      .scheme = made.scheme->id,
      .launches = gp_output_count(&checked) == 0 ? 0 : 1 + !!(made.launch.flags & GP_LAUNCH_TWICE),
      .blocks = made.launch.blocks,
      .threads = made.launch.threads,
      .scratch_bytes = gp_max(made.launch.scratch_bytes, GP_MIN_SCRATCH_BYTES),
  };
  memset(plan, 0, described.size);
  memcpy(plan, &described, gp_min(described.size, sizeof(described)));
  return GPU_OK;
}
