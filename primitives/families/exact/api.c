// GPU_EXACT, and gpu_exact_sum. Here a gp_carry's totals are gpu_exact_sum.
#include "primitives/families/exact/layout.h"
#include "primitives/families/families.h"
#include "primitives/operators/built_in/types.h"

gp_kernel_finder gp_exact_kernels, gp_exact_finish_kernels;

enum { FLAGS = GPU_SKIP_NAN | GPU_EXACT };

static gpu_status check(const gp_call *call) {
  if (call->op == GPU_SUM && gp_is_float(call->in_type)) return GPU_OK;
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
  gp_carry *carry = &call->carry;
  gp_add_buffer(call, sum_at(name, carry->partials, (void *)&carry->partials));
}

static void add_sum_written(gp_call *call) {
  gp_carry *carry = &call->carry;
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
  gp_add_array_to_value(call);  // The call has no items.
}

static gp_variant lay_out(gp_call *call) {
  GP_SET_ARGS(call, gp_lay_out_exact(&call->work, call->out_type, &call->launch));
  return GP_ONLY_VARIANT;
}

static gp_variant lay_out_finish(gp_call *call) {
  GP_SET_ARGS(call, gp_lay_out_exact_finish(call->out_type, &call->launch));
  return GP_ONLY_VARIANT;
}

static const gp_kernel_sources summing_kernels = {.built_in = gp_exact_kernels};
static const gp_kernel_sources finishing_kernels = {.built_in = gp_exact_finish_kernels};

#define OF_ITEMS                                                                                  \
  .flags = FLAGS, .takes_length = true, .auto_kind = GP_AUTO_REDUCE, .kernels = &summing_kernels, \
  .lay_out = lay_out
#define OF_SUMS \
  .auto_kind = GP_AUTO_REDUCE, .kernels = &finishing_kernels, .lay_out = lay_out_finish

const gp_family gp_exact_sum = {OF_ITEMS, .list_buffers = gp_add_array_to_value, .check = check};
static const gp_family adding = {OF_ITEMS, .list_buffers = list_adding_buffers,
                                 .check = check_adding};
static const gp_family merging = {OF_SUMS, .combines_nothing = true,
                                  .list_buffers = list_merging_buffers};
static const gp_family rounding = {OF_SUMS, .flags = FLAGS, .list_buffers = list_rounding_buffers,
                                   .check = check};

gpu_status gpu_exact_add(const void *in, gpu_type type, gpu_exact_sum *sum, size_t n,
                         const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, type, NULL, type, n, GPU_SUM, options, stream);
  call.family = &adding;
  call.carry.partial_out = sum;
  return gp_submit(&call);
}

gpu_status gpu_exact_merge(const gpu_exact_sum *other, gpu_exact_sum *sum, gpu_stream stream) {
  gp_call call = gp_call_on_items(__func__, GPU_I64, GPU_EXACT_WORDS, NULL, stream);
  call.family = &merging;
  call.carry = (gp_carry){.partials = other, .partial_count = 1, .partial_out = sum};
  return gp_submit(&call);
}

gpu_status gpu_exact_round(const gpu_exact_sum *sum, void *out, gpu_type out_type,
                           const gpu_options *options, gpu_stream stream) {
  gp_call call =
      gp_call_of_op(__func__, NULL, out_type, out, out_type, 0, GPU_SUM, options, stream);
  call.family = &rounding;
  call.carry = (gp_carry){.partials = sum, .partial_count = 1};
  return gp_submit(&call);
}
