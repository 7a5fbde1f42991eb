// From a checked call to its kernels and grid.
#include <string.h>

#include "primitives/host/call.h"
#include "primitives/host/launcher.h"
#include "primitives/host/memory.h"
#include "primitives/kernels/kernels.h"

enum {
  FIRST_CALL_BYTES = offsetof(gpu_call, n) + sizeof(size_t),
  FIRST_PLAN_BYTES = offsetof(gpu_plan, scratch_bytes) + sizeof(size_t),
};

static gp_kernels lay_out(const gp_call *call, gp_device device, gp_args *args, gp_launch *launch) {
  const gpu_call *shape = &call->shape;
  const gp_operation operation = {shape->in_type, shape->out_type, shape->op,
                                  call->options.flags & GPU_SKIP_NAN};
  gp_kernels kernels;
  if (gp_is_scan(call)) {
    kernels = gp_scan_kernels(&operation);
    gp_lay_out_scan(device, kernels.sizes, args, launch);
  } else {
    kernels = shape->primitive == GPU_ARG_REDUCE ? gp_arg_reduce_kernels(&operation)
                                                 : gp_reduce_kernels(&operation);
    gp_lay_out_reduce(device, kernels.sizes, args, launch);
  }
  return kernels;
}

gpu_status gp_make_plan(const gp_call *call, gp_plan *plan) {
  *plan = (gp_plan){.args = {.n = call->shape.n,
                             .reverse = call->options.flags & GPU_REVERSE,
                             .exclusive = call->shape.primitive == GPU_SCAN_EXCLUSIVE}};
  GP_TRY(gp_choose_scheme(call, &plan->scheme));
  GP_TRY(gp_current_context(&plan->context));
  const gp_kernels kernels = lay_out(call, plan->context->device, &plan->args, &plan->launch);
  if (plan->args.parts == UINT32_MAX)
    return GP_INVALID("`n` is %zu, which is more than any GPU holds", call->shape.n);

  plan->args.scheme = plan->scheme->id;
  plan->launch.kernel = kernels.kernel;
  plan->launch.second_kernel = kernels.second_kernel;
  if (plan->launch.scratch_bytes > 0) plan->launch.flags |= plan->scheme->launch_flags;
  return gp_prepare_launch(plan->context, &plan->launch);
}

gpu_status gpu_describe(const gpu_call *call, const gpu_options *options, gpu_plan *plan) {
  gp_call checked = {0};
  GP_TRY(gp_read_struct("call", call, FIRST_CALL_BYTES, &checked.shape, sizeof(checked.shape)));
  GP_TRY(gp_check_struct("plan", plan, FIRST_PLAN_BYTES));
  GP_TRY(gp_check(&checked, options));
  gp_plan made;
  GP_TRY(gp_make_plan(&checked, &made));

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
