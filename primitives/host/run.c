// Joins a plan to the caller's memory, and runs it.
#include <nvtx3/nvToolsExt.h>
#include <string.h>

#include "primitives/host/call.h"
#include "primitives/host/host_result.h"
#include "primitives/host/launcher.h"
#include "primitives/host/memory.h"
#include "primitives/host/scratch.h"

// Those that the call writes come first.
enum { OUT, OUT_INDEX, WORKSPACE, IN, INIT, OFFSETS, PARTIALS, BUFFERS };

static void list_buffers(const gp_call *call, gp_buffer buffers[BUFFERS]) {
  const gpu_call *shape = &call->shape;
  const gpu_workspace *workspace = call->options.workspace;
  const gpu_segments *segments = shape->segments;
  const size_t out_bytes = gp_type_bytes(shape->out_type);
  const bool has_index = shape->primitive == GPU_ARG_REDUCE;
  const size_t outputs = gp_output_count(call);
  const bool is_one_value = !gp_is_scan(call) && !segments;
  buffers[OUT] = (gp_buffer){.name = has_index ? "out_value" : "out",
                             .address = call->out,
                             .count = has_index && !call->out ? 0 : outputs,
                             .item_bytes = out_bytes,
                             .may_be_plain = is_one_value};
  buffers[OUT_INDEX] = (gp_buffer){.name = "out_index",
                                   .address = call->out_index,
                                   .count = has_index ? outputs : 0,
                                   .item_bytes = sizeof(int64_t),
                                   .may_be_plain = is_one_value};
  buffers[WORKSPACE] = (gp_buffer){.name = "options.workspace",
                                   .address = workspace ? workspace->memory : NULL,
                                   .count = workspace ? workspace->bytes : 0,
                                   .item_bytes = 1};
  buffers[IN] = (gp_buffer){.name = "in",
                            .address = call->in,
                            .count = shape->n,
                            .item_bytes = gp_type_bytes(shape->in_type)};
  buffers[INIT] = (gp_buffer){.name = "options.init",
                              .address = call->options.init,
                              .count = call->options.init ? 1 : 0,
                              .item_bytes = out_bytes,
                              .may_be_plain = true};
  buffers[OFFSETS] = (gp_buffer){.name = "segments.offsets"};
  if (segments && segments->offsets && segments->count > 0) {
    buffers[OFFSETS].address = segments->offsets;
    buffers[OFFSETS].count = segments->count + 1;
    buffers[OFFSETS].item_bytes = gp_type_bytes(segments->offsets_type);
  }
  buffers[PARTIALS] = (gp_buffer){.name = call->writes_partial ? "other" : "sum",
                                  .address = call->partials,
                                  .count = call->partial_count,
                                  .item_bytes = gp_partial_bytes(call),
                                  .alignment = sizeof(int64_t)};
  if (call->writes_partial) {
    buffers[OUT] = (gp_buffer){.name = "sum",
                               .address = call->out,
                               .count = 1,
                               .item_bytes = gp_partial_bytes(call),
                               .alignment = sizeof(int64_t)};
  }
  if (segments && has_index) {
    buffers[OUT].name = "out_values";
    buffers[OUT_INDEX].name = "out_indices";
  }
  if (call->checks_offsets) {
    buffers[IN].name = "segments.offsets";
    buffers[OUT].name = "first_bad";
  }
}

static bool may_share(const gp_call *call, const gp_buffer buffers[BUFFERS], int written,
                      int other) {
  if (written != OUT || buffers[OUT].address != buffers[other].address) return false;
  if (gp_is_scan(call)) return other == IN && buffers[IN].item_bytes == buffers[OUT].item_bytes;
  return other == INIT && !call->shape.segments;
}

static gpu_status check_buffers(const gp_call *call, gpu_stream stream,
                                gp_buffer buffers[BUFFERS]) {
  for (int i = BUFFERS - 1; i >= 0; --i) GP_TRY(gp_locate(&buffers[i], stream));
  for (int written = 0; written < IN; ++written) {
    if (buffers[written].count == 0) continue;
    for (int other = written + 1; other < BUFFERS; ++other) {
      if (other == INIT && gp_is_plain(&buffers[INIT])) continue;  // copied before anything runs
      if (!may_share(call, buffers, written, other))
        GP_TRY(gp_check_apart(&buffers[written], &buffers[other]));
    }
  }
  return GPU_OK;
}

static gp_operands read_operands(const gp_call *call, const gp_buffer buffers[BUFFERS]) {
  const gp_buffer *init = &buffers[INIT];
  gp_operands operands = {.init = init->on_device,
                          .partials = buffers[PARTIALS].on_device,
                          .partial_count = (uint32_t)call->partial_count,
                          .out_type = call->shape.out_type,
                          .writes_partial = call->writes_partial,
                          .offsets = buffers[IN].on_device,
                          .offset_limit = call->offset_limit,
                          .has_init = init->count > 0,
                          .skip_nan = call->options.flags & GPU_SKIP_NAN};
  if (gp_is_plain(init)) memcpy(&operands.init_bits, init->address, init->item_bytes);
  return operands;
}

static gpu_status run_for_host(const gp_call *call, gp_plan *plan, const gp_buffer buffers[BUFFERS],
                               gpu_stream stream) {
  const bool value_is_plain = gp_is_plain(&buffers[OUT]);
  const bool index_is_plain = gp_is_plain(&buffers[OUT_INDEX]);
  gp_host_result *result = call->host_result;
  if (!result) GP_TRY(gp_borrow_host_result(plan->context, stream, &result));
  if (value_is_plain) plan->args.out = &result->value;
  if (index_is_plain) plan->args.out_index = &result->index;

  gpu_status status =
      gp_queue_launch(plan->context, &plan->launch, call->options.workspace, stream);
  if (status == GPU_OK) status = gp_wait_for_host_result(stream);
  if (status == GPU_OK && value_is_plain)
    memcpy(call->out, &result->value, buffers[OUT].item_bytes);
  if (status == GPU_OK && index_is_plain) *call->out_index = result->index;
  if (!call->host_result) gp_return_host_result(plan->context, result);
  return status;
}

static gpu_status prepare(const gp_call *call, gpu_stream stream, gp_plan *plan,
                          gp_buffer buffers[BUFFERS]) {
  GP_TRY(gp_make_plan(call, stream, plan));
  list_buffers(call, buffers);
  return check_buffers(call, stream, buffers);
}

static bool has_host_result(const gp_buffer buffers[BUFFERS]) {
  return gp_is_plain(&buffers[OUT]) || gp_is_plain(&buffers[OUT_INDEX]);
}

gpu_status gp_rehearse(gp_call *call, gpu_stream stream, gp_plan *plan) {
  gp_buffer buffers[BUFFERS];
  GP_TRY(prepare(call, stream, plan, buffers));
  return has_host_result(buffers) ? gp_borrow_host_result(plan->context, stream, &call->host_result)
                                  : GPU_OK;
}

gpu_status gp_run(gp_call *call, const gpu_options *options, gpu_stream stream) {
  GP_TRY(gp_check(call, options));
  return gp_run_checked(call, stream);
}

static gpu_status plan_and_queue(const gp_call *call, gpu_stream stream) {
  gp_plan plan;
  gp_buffer buffers[BUFFERS];
  GP_TRY(prepare(call, stream, &plan, buffers));
  if (gp_output_count(call) == 0) return GPU_OK;

  gp_operands operands = read_operands(call, buffers);
  plan.args.in = buffers[IN].on_device;
  plan.args.out = buffers[OUT].on_device;
  plan.args.offsets = buffers[OFFSETS].on_device;
  plan.args.out_index = buffers[OUT_INDEX].on_device;
  plan.launch.arguments = (void *[]){&plan.args, &operands};
  plan.launch.scratch_argument = (void *)&plan.args.scratch;
  if (has_host_result(buffers)) return run_for_host(call, &plan, buffers, stream);
  return gp_queue_launch(plan.context, &plan.launch, call->options.workspace, stream);
}

static const char *name_of(const gp_call *call) {
  static const char *const names[][2] = {
      [GPU_REDUCE] = {"gpu_reduce", "gpu_segmented_reduce"},
      [GPU_ARG_REDUCE] = {"gpu_arg_reduce", "gpu_segmented_arg_reduce"},
      [GPU_SCAN_INCLUSIVE] = {"gpu_scan_inclusive", "gpu_segmented_scan_inclusive"},
      [GPU_SCAN_EXCLUSIVE] = {"gpu_scan_exclusive", "gpu_segmented_scan_exclusive"}};
  if (call->checks_offsets) return "gpu_check_segments";
  if (call->is_exact_call && !call->writes_partial) return "gpu_exact_round";
  if (call->is_exact_call) return call->partials ? "gpu_exact_merge" : "gpu_exact_add";
  return names[call->shape.primitive][call->shape.segments != NULL];
}

gpu_status gp_run_checked(const gp_call *call, gpu_stream stream) {
  nvtxRangePushA(name_of(call));  // a test of a null pointer, unless a profiler is attached
  const gpu_status status = plan_and_queue(call, stream);
  nvtxRangePop();
  return status;
}
