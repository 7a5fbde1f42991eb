#include "primitives/host/call/submit.h"

#include <nvtx3/nvToolsExt.h>

#include "primitives/host/call/buffers.h"
#include "primitives/host/call/check.h"
#include "primitives/host/call/launcher.h"
#include "primitives/host/call/plan.h"

gpu_status gp_launch_with_operator(gp_call *call, void *op) {
  const gp_operator_facts *facts = &call->facts;
  char *bytes = op;
  if (facts->reads_array)
    memcpy(bytes + facts->offset.in, (const void *)&call->arrays.in, sizeof(void *));
  if (facts->writes_array)
    memcpy(bytes + facts->offset.out, (const void *)&call->arrays.out, sizeof(void *));
  memcpy(bytes + facts->offset.carry, &call->carry, sizeof(call->carry));
  if (call->carry.has_init)
    memcpy(bytes + facts->offset.init_copy, &call->init_copy, facts->init.bytes);

  gp_launch launch = call->launch;
  launch.arguments = (void *[]){&call->args, op};
  return gp_queue_launch(call->context, &launch, call->options.workspace, call->stream);
}

gpu_status gp_queue(gp_call *call) {
  if (call->has_no_outputs) return GPU_OK;
  nvtxRangePushA(call->name);  // NVTX only tests a null pointer, unless a profiler is attached.
  const gpu_status status = call->provider->queue(call);
  nvtxRangePop();
  return status;
}

static gpu_status plan_and_run(gp_call *call) {
  GP_TRY(gp_make_plan(call));
  GP_TRY(gp_bind(call));
  GP_TRY(gp_queue(call));
  return gp_deliver(call);
}

gpu_status gp_submit(gp_call *call) {
  gpu_status status = gp_check(call);
  if (status == GPU_OK) status = call->is_described ? gp_describe(call) : plan_and_run(call);
  gp_end_call(call);
  return status;
}
