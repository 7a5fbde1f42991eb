// gpu_reduce and gpu_arg_reduce.
#include "primitives/reduce/reduce.h"

#include "primitives/exact/exact.h"
#include "primitives/host/entry.h"
#include "primitives/reduce/kernels.h"
#include "primitives/reduce/layout.h"

static const gp_family *exact_if_asked(const gp_call *call) {
  return call->options.flags & GPU_EXACT ? &gp_exact_sum : &gp_reduce;
}

gpu_status gp_check_finds_index(const gp_call *call) {
  if (call->shape.op != GPU_MIN && call->shape.op != GPU_MAX)
    return GP_INVALID("`op` must be GPU_MIN or GPU_MAX in an arg-reduction");
  if (call->options.init)
    return GP_INVALID("options.init has no index, so an arg-reduction takes none");
  return GPU_OK;
}

static void list_arg_buffers(gp_call *call) {
  gp_add_input(call);
  gp_add_output(call, "out_value", call->operands.sink.out ? 1 : 0)->may_be_plain = true;
  gp_add_indices(call, "out_index", 1)->may_be_plain = true;
}

void gp_lay_out_reduce_call(gp_call *call, gp_device device, gp_sizes sizes) {
  (void)device;
  gp_reduce_args args = gp_lay_out_reduce(sizes, call->shape.n, &call->options, &call->launch);
  args.is_plain &= !call->is_shard;
  call->is_short &= gp_is_short_reduction(&args, call->operands.source.in);
  GP_SET_ARGS(call, args);
}

static gp_kernel_names name_kernels(const gp_call *call, gp_sizes sizes) {
  const bool streams = !sizes.fetches && !call->keeps_order;
  return (gp_kernel_names){"primitives/reduce/kernel.cuh", "reduce_kernel<built_schemes, gp_op>",
                           streams ? "short_reduce_kernel<gp_op>" : NULL, true};
}

const gp_family gp_reduce = {.flags = GP_OPERATOR_FLAGS,
                             .takes_length = true,
                             .hand_over = exact_if_asked,
                             .list_buffers = gp_add_array_to_value,
                             .find_kernels = gp_reduce_kernels,
                             .name_kernels = name_kernels,
                             .lay_out = gp_lay_out_reduce_call};

const gp_family gp_arg_reduce = {.flags = GP_OPERATOR_FLAGS,
                                 .takes_length = true,
                                 .check = gp_check_finds_index,
                                 .list_buffers = list_arg_buffers,
                                 .find_kernels = gp_arg_reduce_kernels,
                                 .lay_out = gp_lay_out_reduce_call};

gpu_status gpu_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type, size_t n,
                      gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &gp_reduce,
                  .name = __func__,
                  .shape = gp_shape(GPU_REDUCE, in_type, out_type, op, n, NULL),
                  .operands = {.source.in = in, .sink.out = out}};
  return gp_run(&call, options, stream);
}

gpu_status gpu_arg_reduce(const void *in, gpu_type type, void *out_value, int64_t *out_index,
                          size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {
      .family = &gp_arg_reduce,
      .name = __func__,
      .shape = gp_shape(GPU_ARG_REDUCE, type, type, op, n, NULL),
      .operands = {.source.in = in, .sink = {.out = out_value, .out_index = out_index}}};
  return gp_run(&call, options, stream);
}

GP_TYPED_CALLS(gpu_reduce)
