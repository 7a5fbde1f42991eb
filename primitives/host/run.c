#include "primitives/host/run.h"

#include <nvtx3/nvToolsExt.h>

#include "primitives/compiled/calls.h"
#include "primitives/host/buffers.h"
#include "primitives/host/check.h"
#include "primitives/host/launcher.h"
#include "primitives/host/plan.h"
#include "primitives/operators/rules.h"

gpu_status gp_queue(const gp_call *call, gpu_stream stream) {
  if (call->is_empty) return GPU_OK;
  nvtxRangePushA(call->name);  // a test of a null pointer, unless a profiler is attached
  const gpu_status status = call->program ? gp_queue_compiled(call, stream)
                                          : gp_queue_launch(call->context, &call->launch,
                                                            call->options.workspace, stream);
  nvtxRangePop();
  return status;
}

gpu_status gp_run_planned(gp_call *call, gpu_stream stream) {
  gpu_status status = gp_bind(call, stream);
  if (status == GPU_OK) status = gp_queue(call, stream);
  if (status == GPU_OK) status = gp_deliver(call, stream);
  gp_unbind(call);
  return status;
}

static gpu_status check_and_run(gp_call *call, const gpu_options *options, gpu_stream stream) {
  GP_TRY(gp_check(call, options));
  GP_TRY(gp_check_second_is_given(&call->shape, &call->options));
  GP_TRY(gp_make_plan(call, stream));
  return gp_run_planned(call, stream);
}

gpu_status gp_run(gp_call *call, const gpu_options *options, gpu_stream stream) {
  const gpu_status status = check_and_run(call, options, stream);
  gp_leave_program(call->program);
  return status;
}
