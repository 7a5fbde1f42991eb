// gpu_runs, and the reductions and scans by key.
#include "primitives/keys/keys.h"

#include "primitives/describe.h"
#include "primitives/host/entry.h"
#include "primitives/host/plan.h"
#include "primitives/keys/kernels.h"
#include "primitives/keys/layout.h"

typedef struct {
  gp_call call;
  const void *keys;
  gpu_type key_type;
  void *out_keys;
  int64_t *out_count;
} keyed_call;

#define ARGUMENT(call, field) ((call)->args.bytes + offsetof(gp_key_args, field))

static gp_format key_format(const gp_call *call) {
  return gp_format_of(((const keyed_call *)call)->key_type);
}

static const gp_buffer *add_keys(gp_call *call) {
  return gp_add_buffer(call, (gp_buffer){.name = "keys",
                                         .address = ((const keyed_call *)call)->keys,
                                         .count = call->shape.n,
                                         .item_bytes = key_format(call).bytes,
                                         .argument = ARGUMENT(call, keys)});
}

static void add_keys_and_count_of_runs(gp_call *call) {
  const keyed_call *given = (const keyed_call *)call;
  gp_add_list(call, (gp_buffer){.name = "out_keys",
                                .address = given->out_keys,
                                .item_bytes = key_format(call).bytes,
                                .argument = ARGUMENT(call, out_keys)});
  gp_add_count(call, given->out_count, ARGUMENT(call, out_count));
}

static void list_runs_buffers(gp_call *call) {
  add_keys(call);
  gp_add_list(call, (gp_buffer){.name = "out_lengths",
                                .address = call->operands.sink.out,
                                .item_bytes = sizeof(int64_t),
                                .argument = (void *)&call->operands.sink.out});
  add_keys_and_count_of_runs(call);
}

static void list_reduce_buffers(gp_call *call) {
  add_keys(call);
  gp_add_input(call);
  gp_add_second(call);
  gp_add_init(call);
  gp_add_output(call, "out", gp_min(call->shape.n, 1));  // see gp_add_list
  add_keys_and_count_of_runs(call);
}

static void list_scan_buffers(gp_call *call) {
  const gp_buffer *keys = add_keys(call);
  gp_add_array_to_array(call)->may_also_be = keys;
}

static void lay_out_runs(gp_call *call, gp_device device, gp_sizes sizes) {
  (void)sizes;
  GP_SET_ARGS(call, gp_lay_out_runs(device, key_format(call), call->shape.n, &call->options,
                                    &call->launch));
}

static void lay_out_reduce(gp_call *call, gp_device device, gp_sizes sizes) {
  GP_SET_ARGS(call, gp_lay_out_reduce_by_key(device, sizes, key_format(call), call->shape.n,
                                             &call->options, &call->launch));
}

static void lay_out_scan(gp_call *call, gp_device device, gp_sizes sizes) {
  GP_SET_ARGS(call, gp_lay_out_scan_by_key(device, sizes, key_format(call), &call->shape,
                                           &call->options, &call->launch));
}

static gp_kernel_names name_kernels(const gp_call *call, gp_sizes sizes) {
  (void)sizes;
  return (gp_kernel_names){.header = "primitives/keys/kernel.cuh",
                           .kernel = gp_is_scan(call->shape.primitive)
                                         ? "keyed_kernel<built_schemes, gp_op, true>"
                                         : "keyed_kernel<built_schemes, gp_op, false>"};
}

#define ON_RUNS .takes_length = true, .counts_on_device = true

static const gp_family runs = {ON_RUNS, GP_COMBINES_NOTHING, .list_buffers = list_runs_buffers,
                               .find_kernels = gp_runs_kernels, .lay_out = lay_out_runs};

static const gp_family reduce_by_key = {ON_RUNS,
                                        .flags = GP_OPERATOR_FLAGS,
                                        .list_buffers = list_reduce_buffers,
                                        .find_kernels = gp_reduce_by_key_kernels,
                                        .name_kernels = name_kernels,
                                        .lay_out = lay_out_reduce};

static const gp_family scan_by_key = {ON_RUNS,
                                      .flags = GP_OPERATOR_FLAGS | GPU_REVERSE,
                                      .is_empty = gp_has_no_items,
                                      .list_buffers = list_scan_buffers,
                                      .find_kernels = gp_scan_by_key_kernels,
                                      .name_kernels = name_kernels,
                                      .lay_out = lay_out_scan};

gpu_status gp_make_keyed(gp_call *call) {
  if (call->shape.segments) return GP_INVALID("call.segments is set, but keys take their place");
  if (call->shape.primitive == GPU_ARG_REDUCE)
    return GP_INVALID("there is no arg-reduction by key; use gpu_segmented_arg_reduce");
  call->family = gp_is_scan(call->shape.primitive) ? &scan_by_key : &reduce_by_key;
  return GPU_OK;
}

static gpu_status run(keyed_call *given, const gpu_options *options, gpu_stream stream) {
  GP_TRY(gp_check_type("key_type", given->key_type));
  return gp_run(&given->call, options, stream);
}

static gpu_status describe(keyed_call *given, const gpu_options *options, gpu_plan *plan) {
  GP_TRY(gp_check_type("key_type", given->key_type));
  return gp_describe(&given->call, options, plan);
}

static gpu_call shape_of_runs(gpu_type key_type, size_t n) {
  return gp_shape(GPU_REDUCE, key_type, key_type, GPU_SUM, n, NULL);
}

gpu_status gpu_runs(const void *keys, gpu_type key_type, void *out_keys, int64_t *out_lengths,
                    int64_t *out_count, size_t n, const gpu_options *options, gpu_stream stream) {
  keyed_call given = {.call = {.family = &runs,
                               .name = __func__,
                               .shape = shape_of_runs(key_type, n),
                               .operands.sink.out = out_lengths},
                      .keys = keys,
                      .key_type = key_type,
                      .out_keys = out_keys,
                      .out_count = out_count};
  return run(&given, options, stream);
}

gpu_status gpu_reduce_by_key(const void *keys, gpu_type key_type, const void *in, gpu_type in_type,
                             void *out_keys, void *out, gpu_type out_type, int64_t *out_count,
                             size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  keyed_call given = {.call = {.family = &reduce_by_key,
                               .name = __func__,
                               .shape = gp_shape(GPU_REDUCE, in_type, out_type, op, n, NULL),
                               .operands = {.source.in = in, .sink.out = out}},
                      .keys = keys,
                      .key_type = key_type,
                      .out_keys = out_keys,
                      .out_count = out_count};
  return run(&given, options, stream);
}

static gpu_status scan(const char *name, const void *keys, gpu_type key_type, const void *in,
                       void *out, gpu_call shape, const gpu_options *options, gpu_stream stream) {
  keyed_call given = {.call = {.family = &scan_by_key,
                               .name = name,
                               .shape = shape,
                               .operands = {.source.in = in, .sink.out = out}},
                      .keys = keys,
                      .key_type = key_type};
  return run(&given, options, stream);
}

gpu_status gpu_scan_by_key_inclusive(const void *keys, gpu_type key_type, const void *in,
                                     gpu_type in_type, void *out, gpu_type out_type, size_t n,
                                     gpu_op op, const gpu_options *options, gpu_stream stream) {
  return scan(__func__, keys, key_type, in, out,
              gp_shape(GPU_SCAN_INCLUSIVE, in_type, out_type, op, n, NULL), options, stream);
}

gpu_status gpu_scan_by_key_exclusive(const void *keys, gpu_type key_type, const void *in,
                                     gpu_type in_type, void *out, gpu_type out_type, size_t n,
                                     gpu_op op, const gpu_options *options, gpu_stream stream) {
  return scan(__func__, keys, key_type, in, out,
              gp_shape(GPU_SCAN_EXCLUSIVE, in_type, out_type, op, n, NULL), options, stream);
}

gpu_status gpu_runs_describe(gpu_type key_type, size_t n, const gpu_options *options,
                             gpu_plan *plan) {
  keyed_call given = {.call = {.family = &runs, .shape = shape_of_runs(key_type, n)},
                      .key_type = key_type};
  return describe(&given, options, plan);
}

gpu_status gpu_by_key_describe(const gpu_call *call, gpu_type key_type, const gpu_options *options,
                               gpu_plan *plan) {
  keyed_call given = {.key_type = key_type};
  GP_TRY(gp_read_shape(&given.call, call));
  GP_TRY(gp_make_keyed(&given.call));
  return describe(&given, options, plan);
}
