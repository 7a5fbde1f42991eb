// gpu_describe, which serves flat and segmented calls. Other families describe their own.
#include "primitives/families/families.h"

enum { FIRST_CALL_BYTES = offsetof(gpu_call, segments) + sizeof(gpu_segments *) };

gpu_status gp_start_describing(const gpu_call *given, const gpu_options *options, gpu_plan *plan,
                               gpu_call *read, gp_call *call) {
  GP_TRY(gp_read_struct("call", given, FIRST_CALL_BYTES, read, sizeof(*read)));
  if ((unsigned)read->primitive > GPU_SCAN_EXCLUSIVE)
    return GP_INVALID("`primitive` is %d, which is no gpu_primitive", (int)read->primitive);
  *call = gp_call_of_op(NULL, NULL, read->in_type, NULL, read->out_type, read->n, read->op, options,
                        NULL);
  gp_only_describe(call, plan);
  return GPU_OK;
}

gpu_status gpu_describe(const gpu_call *call, const gpu_options *options, gpu_plan *plan) {
  gpu_call read;
  gp_call described;
  GP_TRY(gp_start_describing(call, options, plan, &read, &described));
  if (read.segments) return gp_submit_segmented(&described, read.primitive, read.segments);
  gp_set_flat_family(&described, read.primitive);
  return gp_submit(&described);
}
