// gpu_reduce and gpu_arg_reduce.
#include "primitives/families/families.h"
#include "primitives/families/reduce/layout.h"

gp_kernel_finder gp_reduce_kernels, gp_arg_reduce_kernels;

_Static_assert(sizeof(gp_reduce_args) + sizeof(gp_operands) <= 192, "see gp_reduce_args");

static const gp_family *exact_if_asked(const gp_call *call) {
  return call->options.flags & GPU_EXACT ? &gp_exact_sum : &gp_reduce;
}

gpu_status gp_check_finds_index(const gp_call *call) {
  if (call->op != GPU_MIN && call->op != GPU_MAX)
    return GP_INVALID("`op` must be GPU_MIN or GPU_MAX in an arg-reduction");
  if (call->options.init)
    return GP_INVALID("options.init has no index, so an arg-reduction takes none");
  return GPU_OK;
}

static void list_arg_buffers(gp_call *call) {
  gp_add_input(call);
  gp_add_output(call, "out_value", call->arrays.out ? 1 : 0)->may_be_plain = true;
  gp_add_indices(call, "out_index", 1)->may_be_plain = true;
}

gp_variant gp_lay_out_reduce_call(gp_call *call) {
  const gp_reduce_args args = gp_lay_out_reduce(&call->work, &call->launch);
  GP_SET_ARGS(call, args);
  return gp_reduce_variant(&call->work, &args, call->arrays.in);
}

static uint64_t all_items(const gp_call *call) { return call->work.n; }

const gp_family gp_reduce = {
    .flags = GP_OPERATOR_FLAGS,
    .takes_length = true,
    .auto_kind = GP_AUTO_REDUCE,
    .kernels = &(const gp_kernel_sources){.built_in = gp_reduce_kernels,
                                          .header = "primitives/families/reduce/kernel.cuh",
                                          .kernel_set = "reduce_kernels",
                                          .variants = gp_reduce_variants,
                                          .finishes_itself = true},
    .list_buffers = gp_add_array_to_value,
    .lay_out = gp_lay_out_reduce_call,
    .hand_over = exact_if_asked,
    .items_per_result = all_items};

const gp_family gp_arg_reduce = {
    .flags = GP_OPERATOR_FLAGS,
    .finds_index = true,
    .takes_length = true,
    .auto_kind = GP_AUTO_ARG_REDUCE,
    .kernels = &(const gp_kernel_sources){.built_in = gp_arg_reduce_kernels},
    .list_buffers = list_arg_buffers,
    .lay_out = gp_lay_out_reduce_call,
    .check = gp_check_finds_index};

gpu_status gpu_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type, size_t n,
                      gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  call.family = &gp_reduce;
  return gp_submit(&call);
}

gpu_status gpu_arg_reduce(const void *in, gpu_type type, void *out_value, int64_t *out_index,
                          size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, type, out_value, type, n, op, options, stream);
  call.family = &gp_arg_reduce;
  call.arrays.out_index = out_index;
  return gp_submit(&call);
}

gpu_status gpu_internal_reduce(gp_template *op, size_t n) {
  gp_call call = gp_call_of_template(op, n);
  call.family = &gp_reduce;
  return gp_submit(&call);
}

GP_TYPED_CALLS(gpu_reduce)
