// The reductions and scans along axes.
#include "primitives/axes/axes.h"

#include "primitives/axes/dense_rows.h"
#include "primitives/axes/kernels.h"
#include "primitives/axes/layout.h"
#include "primitives/axes/view.h"
#include "primitives/host/entry.h"
#include "primitives/reduce/reduce.h"

static void list_reduce_buffers(gp_call *call) {
  gp_spread_input(call, gp_add_input(call));
  gp_spread_second(call, gp_add_second(call));
  gp_add_init(call);
  gp_spread_output(call, gp_add_output(call, "out", 1));
}

static void list_arg_buffers(gp_call *call) {
  gp_spread_input(call, gp_add_input(call));
  gp_spread_output(call, gp_add_output(call, "out_values", call->operands.sink.out ? 1 : 0));
  gp_spread_output(call, gp_add_indices(call, "out_indices", 1));
}

static void list_scan_buffers(gp_call *call) {
  gp_buffer *in = gp_add_input(call);
  gp_spread_second(call, gp_add_second(call));
  gp_add_init(call);
  gp_buffer *out = gp_add_output(call, "out", 1);
  out->may_be = in;
  gp_spread_input(call, in);
  gp_spread_output(call, out);
}

static gp_axes_work work_of(const gp_call *call, gp_device device, gp_sizes sizes) {
  return (gp_axes_work){sizes,
                        call->shape.primitive,
                        call->options.flags,
                        !call->keeps_order,
                        call->operands.source.in,
                        call->options.second,
                        device};
}

static void set_args(gp_call *call, const gp_axes_args *args, gp_sizes sizes) {
  call->is_short &= !call->operands.carry.has_init && gp_has_dense_rows(args);
  if (call->is_short) {
    GP_SET_ARGS(call, gp_lay_out_dense_rows(args, sizes, &call->launch));
  } else {
    GP_SET_ARGS(call, *args);
  }
}

static void lay_out(gp_call *call, gp_device device, gp_sizes sizes) {
  const gp_axes_args args =
      gp_lay_out_axes(work_of(call, device, sizes), &call->view, &call->launch);
  set_args(call, &args, sizes);
}

static uint64_t most_scratch(const gp_call *call, gp_sizes sizes) {
  return gp_most_axes_scratch(work_of(call, call->context->device, sizes), call->shape.n);
}

void gp_lay_out_rows_call(gp_call *call, gp_device device, gp_sizes sizes) {
  const gp_axes_args args =
      gp_lay_out_rows(work_of(call, device, sizes), &call->shape, &call->launch);
  set_args(call, &args, sizes);
}

uint64_t gp_most_rows_call_scratch(const gp_call *call, gp_sizes sizes) {
  return gp_most_rows_scratch(sizes, call->shape.n);
}

gp_kernel_names gp_name_axes_kernels(const gp_call *call, gp_sizes sizes) {
  if (gp_is_scan(call->shape.primitive)) {
    return (gp_kernel_names){.header = "primitives/axes/kernel.cuh",
                             .kernel = "axes_kernel<built_schemes, gp_op, true>"};
  }
  const bool has_vectors = !sizes.fetches && 16 % sizes.input == 0;
  return (gp_kernel_names){"primitives/axes/kernel.cuh", "axes_kernel<built_schemes, gp_op, false>",
                           has_vectors ? "dense_rows_kernel<gp_op>" : NULL, false};
}

const gp_family gp_axis_reduce = {.flags = GP_OPERATOR_FLAGS,
                                  .check = gp_check_second_strides,
                                  .is_empty = gp_has_no_outputs,
                                  .list_buffers = list_reduce_buffers,
                                  .find_kernels = gp_axis_reduce_kernels,
                                  .name_kernels = gp_name_axes_kernels,
                                  .lay_out = lay_out,
                                  .most_scratch = most_scratch};

const gp_family gp_axis_arg_reduce = {.flags = GP_OPERATOR_FLAGS,
                                      .check = gp_check_finds_index,
                                      .is_empty = gp_has_no_outputs,
                                      .list_buffers = list_arg_buffers,
                                      .find_kernels = gp_axis_arg_reduce_kernels,
                                      .lay_out = lay_out,
                                      .most_scratch = most_scratch};

const gp_family gp_axis_scan = {.flags = GP_OPERATOR_FLAGS | GPU_REVERSE,
                                .check = gp_check_second_strides,
                                .is_empty = gp_has_no_outputs,
                                .list_buffers = list_scan_buffers,
                                .find_kernels = gp_axis_scan_kernels,
                                .name_kernels = gp_name_axes_kernels,
                                .lay_out = lay_out,
                                .most_scratch = most_scratch};

static gpu_status run_on_view(gp_call *call, const gpu_view *view, const gpu_options *options,
                              gpu_stream stream) {
  GP_TRY(gp_read_view(call, view));
  return gp_run(call, options, stream);
}

gpu_status gpu_axis_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                           const gpu_view *view, gpu_op op, const gpu_options *options,
                           gpu_stream stream) {
  gp_call call = {.family = &gp_axis_reduce,
                  .name = __func__,
                  .shape = gp_shape(GPU_REDUCE, in_type, out_type, op, 0, NULL),
                  .operands = {.source.in = in, .sink.out = out}};
  return run_on_view(&call, view, options, stream);
}

gpu_status gpu_axis_arg_reduce(const void *in, gpu_type type, void *out_values,
                               int64_t *out_indices, const gpu_view *view, gpu_op op,
                               const gpu_options *options, gpu_stream stream) {
  gp_call call = {
      .family = &gp_axis_arg_reduce,
      .name = __func__,
      .shape = gp_shape(GPU_ARG_REDUCE, type, type, op, 0, NULL),
      .operands = {.source.in = in, .sink = {.out = out_values, .out_index = out_indices}}};
  return run_on_view(&call, view, options, stream);
}

gpu_status gpu_axis_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   const gpu_view *view, gpu_op op, const gpu_options *options,
                                   gpu_stream stream) {
  gp_call call = {.family = &gp_axis_scan,
                  .name = __func__,
                  .shape = gp_shape(GPU_SCAN_INCLUSIVE, in_type, out_type, op, 0, NULL),
                  .operands = {.source.in = in, .sink.out = out}};
  return run_on_view(&call, view, options, stream);
}

gpu_status gpu_axis_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   const gpu_view *view, gpu_op op, const gpu_options *options,
                                   gpu_stream stream) {
  gp_call call = {.family = &gp_axis_scan,
                  .name = __func__,
                  .shape = gp_shape(GPU_SCAN_EXCLUSIVE, in_type, out_type, op, 0, NULL),
                  .operands = {.source.in = in, .sink.out = out}};
  return run_on_view(&call, view, options, stream);
}
