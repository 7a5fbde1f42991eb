// The segmented reductions and scans.
#include "primitives/segments/segments.h"

#include "primitives/axes/axes.h"
#include "primitives/axes/kernels.h"
#include "primitives/host/entry.h"
#include "primitives/operators/types.h"
#include "primitives/reduce/reduce.h"
#include "primitives/segments/kernels.h"
#include "primitives/segments/layout.h"

gpu_status gp_check_segments(const gpu_segments *segments, size_t n) {
  if (!segments) return GP_INVALID("`segments` is NULL");
  if (segments->count > GP_MOST_ITEMS)
    return GP_INVALID("segments.count is %zu, and its size in bytes overflows", segments->count);
  if (segments->offsets && segments->offsets_type != GPU_I32 && segments->offsets_type != GPU_I64) {
    return GP_INVALID("segments.offsets_type must be GPU_I32 or GPU_I64");
  }
  if (!segments->offsets && segments->count > 0 && n % segments->count != 0) {
    return GP_INVALID("%zu equal rows do not divide n, %zu; give segments.offsets for uneven ones",
                      segments->count, n);
  }
  return GPU_OK;
}

gp_buffer gp_offsets_of(const gpu_segments *segments, void *argument) {
  const bool has_offsets = segments->offsets && segments->count > 0;
  return (gp_buffer){.name = "segments.offsets",
                     .address = segments->offsets,
                     .count = has_offsets ? segments->count + 1 : 0,
                     .item_bytes = has_offsets ? gp_types[segments->offsets_type].bytes : 0,
                     .argument = argument};
}

static gpu_status check(const gp_call *call) {
  return gp_check_segments(call->shape.segments, call->shape.n);
}

static gpu_status check_arg(const gp_call *call) {
  GP_TRY(check(call));
  return gp_check_finds_index(call);
}

static bool is_empty(const gp_call *call) {
  const gpu_call *shape = &call->shape;
  return shape->segments->count == 0 || (gp_is_scan(shape->primitive) && shape->n == 0);
}

static void add_offsets(gp_call *call) {
  if (!call->shape.segments->offsets) return;
  gp_add_buffer(call, gp_offsets_of(call->shape.segments,
                                    call->args.bytes + offsetof(gp_segment_args, offsets)));
}

static void list_reduce_buffers(gp_call *call) {
  add_offsets(call);
  gp_add_input(call);
  gp_add_second(call);
  gp_add_init(call);
  gp_add_output(call, "out", call->shape.segments->count);
}

static void list_arg_buffers(gp_call *call) {
  add_offsets(call);
  gp_add_input(call);
  gp_add_output(call, "out_values", call->operands.sink.out ? call->shape.segments->count : 0);
  gp_add_indices(call, "out_indices", call->shape.segments->count);
}

static void list_scan_buffers(gp_call *call) {
  add_offsets(call);
  gp_add_array_to_array(call);
}

static void lay_out(gp_call *call, gp_device device, gp_sizes sizes) {
  GP_SET_ARGS(call,
              gp_lay_out_segments(device, sizes, &call->shape, call->options.flags, &call->launch));
}

static uint64_t most_scratch(const gp_call *call, gp_sizes sizes) {
  gp_segment_args args;
  memcpy(&args, &call->args, sizeof(args));
  return gp_most_segments_scratch(&args, sizes);
}

static gp_kernel_names name_kernels(const gp_call *call, gp_sizes sizes) {
  if (!call->shape.segments->offsets) return gp_name_axes_kernels(call, sizes);
  return (gp_kernel_names){.header = "primitives/segments/kernel.cuh",
                           .kernel = gp_is_scan(call->shape.primitive)
                                         ? "segmented_kernel<built_schemes, gp_op, true>"
                                         : "segmented_kernel<built_schemes, gp_op, false>"};
}

static const gp_family *rows_unless_offsets(const gp_call *call);

#define REDUCTION                                                                  \
  .flags = GP_OPERATOR_FLAGS, .check = check, .list_buffers = list_reduce_buffers, \
  .name_kernels = name_kernels
#define ARG_REDUCTION \
  .flags = GP_OPERATOR_FLAGS, .check = check_arg, .list_buffers = list_arg_buffers
#define SCAN                                                                                   \
  .flags = GP_OPERATOR_FLAGS | GPU_REVERSE, .check = check, .list_buffers = list_scan_buffers, \
  .name_kernels = name_kernels
#define BY_OFFSETS(kernels)                                                          \
  .hand_over = rows_unless_offsets, .is_empty = is_empty, .find_kernels = (kernels), \
  .lay_out = lay_out, .most_scratch = most_scratch
#define BY_ROWS(kernels)                                                            \
  .is_empty = is_empty, .find_kernels = (kernels), .lay_out = gp_lay_out_rows_call, \
  .most_scratch = gp_most_rows_call_scratch

const gp_family gp_segmented_reduce = {REDUCTION, BY_OFFSETS(gp_segmented_reduce_kernels)};
const gp_family gp_segmented_arg_reduce = {ARG_REDUCTION,
                                           BY_OFFSETS(gp_segmented_arg_reduce_kernels)};
const gp_family gp_segmented_scan = {SCAN, BY_OFFSETS(gp_segmented_scan_kernels)};

static const gp_family *rows_unless_offsets(const gp_call *call) {
  static const gp_family reduce = {REDUCTION, BY_ROWS(gp_axis_reduce_kernels)};
  static const gp_family arg_reduce = {ARG_REDUCTION, BY_ROWS(gp_axis_arg_reduce_kernels)};
  static const gp_family scan = {SCAN, BY_ROWS(gp_axis_scan_kernels)};
  if (!call->shape.segments || call->shape.segments->offsets) return call->family;
  if (gp_is_scan(call->shape.primitive)) return &scan;
  return call->shape.primitive == GPU_REDUCE ? &reduce : &arg_reduce;
}

gpu_status gpu_segmented_arg_reduce(const void *in, gpu_type type, void *out_values,
                                    int64_t *out_indices, size_t n, const gpu_segments *segments,
                                    gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {
      .family = &gp_segmented_arg_reduce,
      .name = __func__,
      .shape = gp_shape(GPU_ARG_REDUCE, type, type, op, n, segments),
      .operands = {.source.in = in, .sink = {.out = out_values, .out_index = out_indices}}};
  return gp_run(&call, options, stream);
}

gpu_status gpu_segmented_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                size_t n, const gpu_segments *segments, gpu_op op,
                                const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &gp_segmented_reduce,
                  .name = __func__,
                  .shape = gp_shape(GPU_REDUCE, in_type, out_type, op, n, segments),
                  .operands = {.source.in = in, .sink.out = out}};
  return gp_run(&call, options, stream);
}

gpu_status gpu_segmented_scan_inclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &gp_segmented_scan,
                  .name = __func__,
                  .shape = gp_shape(GPU_SCAN_INCLUSIVE, in_type, out_type, op, n, segments),
                  .operands = {.source.in = in, .sink.out = out}};
  return gp_run(&call, options, stream);
}

gpu_status gpu_segmented_scan_exclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &gp_segmented_scan,
                  .name = __func__,
                  .shape = gp_shape(GPU_SCAN_EXCLUSIVE, in_type, out_type, op, n, segments),
                  .operands = {.source.in = in, .sink.out = out}};
  return gp_run(&call, options, stream);
}
