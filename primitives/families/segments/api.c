// The segmented reductions and scans, and gpu_check_segments. A call's request is its gpu_segments.
#include "primitives/families/families.h"
#include "primitives/families/segments/layout.h"

gp_kernel_finder gp_segmented_reduce_kernels, gp_segmented_arg_reduce_kernels,
    gp_segmented_scan_kernels, gp_check_segments_kernels;

static gpu_status check_segments(const gpu_segments *segments, size_t n) {
  if (!segments) return GP_INVALID("`segments` is NULL");
  if (segments->count > GP_MOST_ITEMS)
    return GP_INVALID("segments.count is %zu, and its size in bytes overflows", segments->count);
  if (segments->offsets && segments->offsets_type != GPU_I32 && segments->offsets_type != GPU_I64) {
    return GP_INVALID("segments.offsets_type must be GPU_I32 or GPU_I64");
  }
  if (!segments->offsets && segments->count > 0 && n % segments->count != 0) {
    return GP_INVALID(
        "%zu equal segments do not divide n, %zu; give segments.offsets for uneven ones",
        segments->count, n);
  }
  return GPU_OK;
}

static size_t count_offsets(const gpu_segments *segments) {
  return segments->offsets && segments->count > 0 ? segments->count + 1 : 0;
}

static size_t count_segments(const gp_call *call) {
  return ((const gpu_segments *)call->request)->count;
}

static bool has_no_outputs(const gp_call *call) {
  return count_segments(call) == 0 || (call->work.scans && call->work.n == 0);
}

void gp_add_offsets(gp_call *call, const gpu_segments *segments, void *argument) {
  gp_add_buffer(call, (gp_buffer){.name = "segments.offsets",
                                  .address = segments->offsets,
                                  .count = count_offsets(segments),
                                  .item_bytes = segments->offsets_type == GPU_I32 ? 4 : 8,
                                  .argument = argument});
}

static void add_offsets(gp_call *call) {
  gp_add_offsets(call, call->request, GP_ARGUMENT(call, gp_segment_args, offsets));
}

static void list_reduce_buffers(gp_call *call) {
  add_offsets(call);
  gp_add_input(call);
  gp_add_second(call);
  gp_add_init(call);
  gp_add_output(call, "out", count_segments(call));
}

static void list_arg_buffers(gp_call *call) {
  add_offsets(call);
  gp_add_input(call);
  gp_add_output(call, "out_values", call->arrays.out ? count_segments(call) : 0);
  gp_add_indices(call, "out_indices", count_segments(call));
}

static void list_scan_buffers(gp_call *call) {
  add_offsets(call);
  gp_add_array_to_array(call);
}

static gp_variant lay_out(gp_call *call) {
  GP_SET_ARGS(call, gp_lay_out_segments(&call->work, call->request, &call->launch));
  return GP_ONLY_VARIANT;
}

static uint64_t most_scratch(const gp_call *call) {
  gp_segment_args args;
  memcpy(&args, &call->args, sizeof(args));
  return gp_most_segments_scratch(&args, call->work.sizes);
}

#define HEADER "primitives/families/segments/kernel.cuh"
#define BY_OFFSETS                                                                     \
  .auto_kind = GP_AUTO_SEGMENTS, .lay_out = lay_out, .has_no_outputs = has_no_outputs, \
  .most_scratch = most_scratch

static const gp_family reduce = {
    BY_OFFSETS, .flags = GP_OPERATOR_FLAGS,
    .kernels = &(const gp_kernel_sources){.built_in = gp_segmented_reduce_kernels,
                                          .header = HEADER,
                                          .kernel_set = "segmented_kernels<false>"},
    .list_buffers = list_reduce_buffers};

static const gp_family arg_reduce = {
    BY_OFFSETS,
    .flags = GP_OPERATOR_FLAGS,
    .finds_index = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_segmented_arg_reduce_kernels},
    .list_buffers = list_arg_buffers,
    .check = gp_check_finds_index};

static const gp_family scan = {
    BY_OFFSETS, .flags = GP_OPERATOR_FLAGS | GPU_REVERSE, .scans = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_segmented_scan_kernels,
                                          .header = HEADER,
                                          .kernel_set = "segmented_kernels<true>"},
    .list_buffers = list_scan_buffers};

gpu_status gp_submit_segmented(gp_call *call, gpu_primitive primitive,
                               const gpu_segments *segments) {
  static const gp_family *const families[] = {&reduce, &arg_reduce, &scan};
  GP_TRY(check_segments(segments, call->work.n));
  GP_TRY(gp_read_options(call));
  if (gp_takes_rows_kernels(segments, &call->options))
    return gp_submit_segments_of_rows(call, primitive, segments);
  if (!segments->offsets) return gp_submit_equal_segments(call, primitive, segments->count);
  gp_set_family(call, primitive, families);
  call->request = segments;
  return gp_submit(call);
}

gpu_status gpu_segmented_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                size_t n, const gpu_segments *segments, gpu_op op,
                                const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return gp_submit_segmented(&call, GPU_REDUCE, segments);
}

gpu_status gpu_segmented_arg_reduce(const void *in, gpu_type type, void *out_values,
                                    int64_t *out_indices, size_t n, const gpu_segments *segments,
                                    gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, type, out_values, type, n, op, options, stream);
  call.arrays.out_index = out_indices;
  return gp_submit_segmented(&call, GPU_ARG_REDUCE, segments);
}

gpu_status gpu_segmented_scan_inclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return gp_submit_segmented(&call, GPU_SCAN_INCLUSIVE, segments);
}

gpu_status gpu_segmented_scan_exclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return gp_submit_segmented(&call, GPU_SCAN_EXCLUSIVE, segments);
}

gpu_status gpu_internal_segmented(gp_template *op, gpu_primitive primitive, size_t n,
                                  const gpu_segments *segments) {
  gp_call call = gp_call_of_template(op, n);
  return gp_submit_segmented(&call, primitive, segments);
}

// ---- Checking offsets. The offsets are the items, and the request is the highest sound one. ----

static void list_checking_buffers(gp_call *call) {
  gp_add_input(call)->name = "segments.offsets";
  gp_buffer *first_bad = gp_add_output(call, "first_bad", 1);
  first_bad->item_bytes = sizeof(int64_t);
  first_bad->may_be_plain = true;
}

static gp_variant lay_out_check(gp_call *call) {
  call->kernels.limit = *(const size_t *)call->request;
  return gp_lay_out_reduce_call(call);
}

static const gp_family offsets_check = {
    .combines_nothing = true,
    .auto_kind = GP_AUTO_REDUCE,
    .kernels = &(const gp_kernel_sources){.built_in = gp_check_segments_kernels},
    .list_buffers = list_checking_buffers,
    .lay_out = lay_out_check};

gpu_status gpu_check_segments(const gpu_segments *segments, size_t n, int64_t *first_bad,
                              gpu_stream stream) {
  GP_TRY(check_segments(segments, n));
  const size_t offsets = count_offsets(segments);
  gp_call call = gp_call_on_items(__func__, offsets > 0 ? segments->offsets_type : GPU_I64, offsets,
                                  NULL, stream);
  call.family = &offsets_check;
  call.request = &n;
  call.arrays = (gp_arrays){.in = segments->offsets, .out = first_bad};
  return gp_submit(&call);
}
