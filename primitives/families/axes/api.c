// The reductions and scans along axes. A call's request is a `viewing`.
#include "primitives/families/axes/layout/layout.h"
#include "primitives/families/axes/view.h"
#include "primitives/families/families.h"

gp_kernel_finder gp_axis_reduce_kernels, gp_axis_arg_reduce_kernels, gp_axis_scan_kernels;

typedef struct {
  gpu_view view;
  bool is_rows;  // The caller gave equal segments, which need less scratch than any view may.
} viewing;

static const gpu_view *view_of(const gp_call *call) {
  return &((const viewing *)call->request)->view;
}

static gpu_status check_second_strides(const gp_call *call) {
  if (!call->facts.takes_second) return GPU_OK;
  return gp_check_second_strides(view_of(call), call->options.params);
}

static gpu_status check_scan(const gp_call *call) {
  gp_buffer outputs = {.count = call->work.has_init_each && call->work.n > 0};
  gp_spread_output(view_of(call), true, &outputs);
  if (outputs.count <= GP_MOST_NUMBERED_OUTPUTS) return check_second_strides(call);
  return GP_INVALID("the outputs span %zu items, and GPU_INIT_EACH allows 2^48", outputs.count);
}

static bool has_no_outputs(const gp_call *call) {
  return gp_view_has_no_outputs(view_of(call), call->work.scans);
}

static void list_buffers(gp_call *call) {
  const gpu_view *view = view_of(call);
  const bool scans = call->work.scans;
  const size_t any = call->has_no_outputs ? 0 : 1;
  gp_buffer *in = gp_add_input(call);
  gp_spread_input(view, in);
  gp_spread_second(view, gp_add_second(call));
  if (call->work.finds_index) {
    gp_spread_output(view, scans, gp_add_output(call, "out_values", call->arrays.out ? any : 0));
    gp_spread_output(view, scans, gp_add_indices(call, "out_indices", any));
    return;
  }
  gp_buffer *init = gp_add_init(call);
  if (call->work.has_init_each) {
    init->count = any;
    gp_spread_init(view, scans, init);
  }
  gp_buffer *out = gp_add_output(call, "out", any);
  gp_allow_accumulating(call, init, out);
  if (scans && out->address == in->address && gp_may_scan_in_place(view)) out->may_be = in;
  gp_spread_output(view, scans, out);
}

static gp_variant lay_out(gp_call *call) {
  const gp_work *work = &call->work;
  const uintptr_t addresses = (uintptr_t)call->arrays.in | (uintptr_t)call->options.second;
  static const int64_t broadcast[GP_MAX_DIMENSIONS];
  gpu_view view = *view_of(call);
  if (work->sizes.second && call->options.params) view.second_strides = broadcast;
  gp_paired_rows_args of_rows;
  if (gp_lay_out_paired_rows(work, &view, &of_rows, &call->launch)) {
    GP_SET_ARGS(call, of_rows);
    return GP_AXES_PAIRED_ROWS;
  }
  gp_axes_args args;
  gp_lay_out_axes(work, &view, addresses, &args, &call->launch);
  if (gp_takes_dense_rows_kernel(work, &args)) {
    GP_SET_ARGS(call, gp_lay_out_dense_rows(work, &args, &call->launch));
    return GP_AXES_DENSE_ROWS;
  }
  GP_SET_ARGS(call, args);
  return GP_AXES_GENERAL;
}

static uint64_t items_per_line(const gp_call *call) {
  const gpu_view *view = view_of(call);
  uint64_t items = 1;
  for (uint32_t d = 0; d < view->ndim; ++d) items *= view->axes >> d & 1 ? view->shape[d] : 1;
  return items;
}

static uint64_t most_scratch(const gp_call *call) {
  const viewing *given = call->request;
  return given->is_rows ? gp_most_rows_scratch(&call->work) : gp_most_axes_scratch(&call->work);
}

#define HEADER "primitives/families/axes/kernel.cuh"
#define ALONG_AXES                                                                 \
  .auto_kind = GP_AUTO_SEGMENTS, .list_buffers = list_buffers, .lay_out = lay_out, \
  .has_no_outputs = has_no_outputs, .most_scratch = most_scratch

static const gp_family reduce = {
    ALONG_AXES, .flags = GP_OPERATOR_FLAGS | GPU_INIT_EACH,
    .kernels = &(const gp_kernel_sources){.built_in = gp_axis_reduce_kernels,
                                          .header = HEADER,
                                          .kernel_set = "axes_kernels<false>",
                                          .variants = gp_axis_reduce_variants},
    .check = check_second_strides, .items_per_result = items_per_line};

static const gp_family arg_reduce = {
    ALONG_AXES, .flags = GP_OPERATOR_FLAGS, .finds_index = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_axis_arg_reduce_kernels},
    .check = gp_check_finds_index};

static const gp_family scan = {
    ALONG_AXES, .flags = GP_OPERATOR_FLAGS | GPU_INIT_EACH | GPU_REVERSE, .scans = true,
    .kernels =
        &(const gp_kernel_sources){
            .built_in = gp_axis_scan_kernels, .header = HEADER, .kernel_set = "axes_kernels<true>"},
    .check = check_scan};

// The view is known to be sound.
static gpu_status submit(gp_call *call, gpu_primitive primitive, const viewing *given) {
  static const gp_family *const families[] = {&reduce, &arg_reduce, &scan};
  gp_set_family(call, primitive, families);
  call->request = given;
  call->work.n = 1;
  for (uint32_t d = 0; d < given->view.ndim; ++d) call->work.n *= given->view.shape[d];
  return gp_submit(call);
}

static gpu_status submit_view(gp_call *call, gpu_primitive primitive, const gpu_view *view) {
  viewing given = {0};
  GP_TRY(gp_read_view(view, primitive >= GPU_SCAN_INCLUSIVE, &given.view));
  return submit(call, primitive, &given);
}

gpu_status gp_submit_equal_segments(gp_call *call, gpu_primitive primitive, size_t segments) {
  GP_TRY(gp_check_count(call->work.n, GP_MOST_ITEMS));
  const int64_t shape[] = {(int64_t)segments, (int64_t)(call->work.n / gp_max(segments, 1))};
  const viewing given = {
      .view = {.size = sizeof(gpu_view), .ndim = 2, .axes = 1 << 1, .shape = shape},
      .is_rows = true};
  return submit(call, primitive, &given);
}

gpu_status gpu_axis_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                           const gpu_view *view, gpu_op op, const gpu_options *options,
                           gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, 0, op, options, stream);
  return submit_view(&call, GPU_REDUCE, view);
}

gpu_status gpu_axis_arg_reduce(const void *in, gpu_type type, void *out_values,
                               int64_t *out_indices, const gpu_view *view, gpu_op op,
                               const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, type, out_values, type, 0, op, options, stream);
  call.arrays.out_index = out_indices;
  return submit_view(&call, GPU_ARG_REDUCE, view);
}

gpu_status gpu_axis_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   const gpu_view *view, gpu_op op, const gpu_options *options,
                                   gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, 0, op, options, stream);
  return submit_view(&call, GPU_SCAN_INCLUSIVE, view);
}

gpu_status gpu_axis_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                   const gpu_view *view, gpu_op op, const gpu_options *options,
                                   gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, 0, op, options, stream);
  return submit_view(&call, GPU_SCAN_EXCLUSIVE, view);
}

gpu_status gpu_axis_describe(const gpu_call *call, const gpu_view *view, const gpu_options *options,
                             gpu_plan *plan) {
  gpu_call read;
  gp_call described;
  GP_TRY(gp_start_describing(call, options, plan, &read, &described));
  if (read.segments) return GP_INVALID("call.segments is set, but a view has no segments");
  return submit_view(&described, read.primitive, view);
}

gpu_status gpu_internal_along_axes(gp_template *op, gpu_primitive primitive, const gpu_view *view) {
  gp_call call = gp_call_of_template(op, 0);
  return submit_view(&call, primitive, view);
}
