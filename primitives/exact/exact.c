// GPU_EXACT, and gpu_exact_sum. Here a gp_carry's totals are gpu_exact_sum.
#include "primitives/exact/exact.h"

#include "primitives/exact/kernels.h"
#include "primitives/exact/layout.h"
#include "primitives/host/entry.h"
#include "primitives/operators/types.h"

enum { FLAGS = GPU_SKIP_NAN | GPU_EXACT };

static gpu_status check(const gp_call *call) {
  if (call->shape.op == GPU_SUM && gp_types[call->shape.in_type].kind == GP_FLOAT) return GPU_OK;
  return GP_INVALID("GPU_EXACT applies only to the sum of a whole array of floats");
}

static gpu_status check_adding(const gp_call *call) {
  if (call->options.init)
    return GP_INVALID("options.init goes to gpu_exact_round(), not gpu_exact_add()");
  return check(call);
}

static gp_buffer sum_at(const char *name, const void *address, void *argument) {
  return (gp_buffer){.name = name,
                     .address = address,
                     .count = 1,
                     .item_bytes = sizeof(gpu_exact_sum),
                     .alignment = sizeof(int64_t),
                     .argument = argument};
}

static void add_sum_read(gp_call *call, const char *name) {
  gp_carry *carry = &call->operands.carry;
  gp_add_buffer(call, sum_at(name, carry->partials, (void *)&carry->partials));
}

static void add_sum_written(gp_call *call) {
  gp_carry *carry = &call->operands.carry;
  gp_add_buffer(call, sum_at("sum", carry->partial_out, (void *)&carry->partial_out))->is_written =
      true;
}

static void list_adding_buffers(gp_call *call) {
  gp_add_input(call);
  add_sum_written(call);
}

static void list_merging_buffers(gp_call *call) {
  add_sum_read(call, "other");
  add_sum_written(call);
}

static void list_rounding_buffers(gp_call *call) {
  add_sum_read(call, "sum");
  gp_add_array_to_value(call);  // of no items
}

static void lay_out(gp_call *call, gp_device device, gp_sizes sizes) {
  GP_SET_ARGS(call, gp_lay_out_exact(device, sizes, &call->shape, &call->options, &call->launch));
}

static void lay_out_one_warp(gp_call *call, gp_device device, gp_sizes sizes) {
  (void)device;
  call->launch.threads = 32;
  GP_SET_ARGS(call, ((gp_exact_args){gp_launch_parts(1, 0, sizes.value, &call->launch), 0,
                                     call->shape.out_type}));
}

const gp_family gp_exact_sum = {.flags = FLAGS,
                                .takes_length = true,
                                .check = check,
                                .list_buffers = gp_add_array_to_value,
                                .find_kernels = gp_exact_kernels,
                                .lay_out = lay_out};

static const gp_family adding = {.flags = FLAGS,
                                 .takes_length = true,
                                 .check = check_adding,
                                 .list_buffers = list_adding_buffers,
                                 .find_kernels = gp_exact_kernels,
                                 .lay_out = lay_out};

static const gp_family merging = {.list_buffers = list_merging_buffers,
                                  .find_kernels = gp_exact_finish_kernels,
                                  .lay_out = lay_out_one_warp};

static const gp_family rounding = {.flags = FLAGS,
                                   .check = check,
                                   .list_buffers = list_rounding_buffers,
                                   .find_kernels = gp_exact_finish_kernels,
                                   .lay_out = lay_out_one_warp};

static gpu_call sum_of(gpu_type type, size_t n) {
  return gp_shape(GPU_REDUCE, type, type, GPU_SUM, n, NULL);
}

gpu_status gpu_exact_add(const void *in, gpu_type type, gpu_exact_sum *sum, size_t n,
                         const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &adding,
                  .name = __func__,
                  .shape = sum_of(type, n),
                  .operands = {.source.in = in, .carry.partial_out = sum}};
  return gp_run(&call, options, stream);
}

gpu_status gpu_exact_merge(const gpu_exact_sum *other, gpu_exact_sum *sum, gpu_stream stream) {
  gp_call call = {.family = &merging,
                  .name = __func__,
                  .shape = sum_of(GPU_F64, 0),
                  .operands.carry = {.partials = other, .partial_count = 1, .partial_out = sum}};
  return gp_run(&call, NULL, stream);
}

gpu_status gpu_exact_round(const gpu_exact_sum *sum, void *out, gpu_type out_type,
                           const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &rounding,
                  .name = __func__,
                  .shape = sum_of(out_type, 0),
                  .operands = {.sink.out = out, .carry = {.partials = sum, .partial_count = 1}}};
  return gp_run(&call, options, stream);
}
