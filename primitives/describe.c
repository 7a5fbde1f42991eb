#include "primitives/describe.h"

#include "primitives/axes/axes.h"
#include "primitives/axes/view.h"
#include "primitives/host/plan.h"
#include "primitives/reduce/reduce.h"
#include "primitives/scan/scan.h"
#include "primitives/segments/segments.h"

enum { FIRST_CALL_BYTES = offsetof(gpu_call, segments) + sizeof(gpu_segments *) };

static const struct {
  const gp_family *flat, *segmented, *along_axes;
} families[] = {
    [GPU_REDUCE] = {&gp_reduce, &gp_segmented_reduce, &gp_axis_reduce},
    [GPU_ARG_REDUCE] = {&gp_arg_reduce, &gp_segmented_arg_reduce, &gp_axis_arg_reduce},
    [GPU_SCAN_INCLUSIVE] = {&gp_scan, &gp_segmented_scan, &gp_axis_scan},
    [GPU_SCAN_EXCLUSIVE] = {&gp_scan, &gp_segmented_scan, &gp_axis_scan},
};

gpu_status gp_read_shape(gp_call *call, const gpu_call *shape) {
  GP_TRY(gp_read_struct("call", shape, FIRST_CALL_BYTES, &call->shape, sizeof(call->shape)));
  const gpu_primitive primitive = call->shape.primitive;
  if ((unsigned)primitive >= sizeof(families) / sizeof(families[0]))
    return GP_INVALID("`primitive` is %d, which is no gpu_primitive", (int)primitive);
  call->family = call->shape.segments ? families[primitive].segmented : families[primitive].flat;
  return GPU_OK;
}

gpu_status gp_read_shapes_view(gp_call *call, const gpu_view *view) {
  if (call->shape.segments) return GP_INVALID("call.segments is set, but a view has no segments");
  call->family = families[call->shape.primitive].along_axes;
  return gp_read_view(call, view);
}

gpu_status gpu_axis_describe(const gpu_call *call, const gpu_view *view, const gpu_options *options,
                             gpu_plan *plan) {
  gp_call described = {0};
  GP_TRY(gp_read_shape(&described, call));
  GP_TRY(gp_read_shapes_view(&described, view));
  return gp_describe(&described, options, plan);
}

gpu_status gpu_describe(const gpu_call *call, const gpu_options *options, gpu_plan *plan) {
  gp_call described = {0};
  GP_TRY(gp_read_shape(&described, call));
  return gp_describe(&described, options, plan);
}
