// gpu_runs, and the reductions and scans by key. A call's request is its gp_keys.
#include "primitives/families/families.h"
#include "primitives/families/flagged_tiling.h"
#include "primitives/families/keys/layout.h"
#include "primitives/operators/built_in/types.h"

gp_kernel_finder gp_runs_kernels, gp_reduce_by_key_kernels, gp_scan_by_key_kernels;

#define ARGUMENT(field) GP_ARGUMENT(call, gp_key_args, field)

static const gp_keys *keys_of(const gp_call *call) { return call->request; }

static gp_format format_of(const gp_keys *keys) {
  return keys->own_key.bytes ? (gp_format){.bytes = keys->own_key.bytes}
                             : gp_format_of(keys->key_type);
}

static const gp_buffer *add_keys(gp_call *call) {
  return gp_add_buffer(call, (gp_buffer){.name = "keys",
                                         .address = keys_of(call)->keys,
                                         .count = keys_of(call)->loads_keys ? 0 : call->work.n,
                                         .item_bytes = format_of(keys_of(call)).bytes,
                                         .alignment = keys_of(call)->own_key.alignment,
                                         .argument = ARGUMENT(keys)});
}

static void add_keys_and_count_of_runs(gp_call *call) {
  gp_add_list(call, (gp_buffer){.name = "out_keys",
                                .address = keys_of(call)->out_keys,
                                .item_bytes = format_of(keys_of(call)).bytes,
                                .alignment = keys_of(call)->own_key.alignment,
                                .argument = ARGUMENT(out_keys)});
  gp_add_count(call, keys_of(call)->out_count, ARGUMENT(out_count));
}

static void list_runs_buffers(gp_call *call) {
  add_keys(call);
  gp_add_list(call, (gp_buffer){.name = "out_lengths",
                                .address = call->arrays.out,
                                .item_bytes = call->work.index_bytes,
                                .argument = (void *)&call->arrays.out});
  add_keys_and_count_of_runs(call);
}

static void list_reduce_buffers(gp_call *call) {
  add_keys(call);
  gp_add_input(call);
  gp_add_second(call);
  gp_add_init(call);
  gp_add_output(call, "out", gp_min(call->work.n, 1));  // As in a list, only one item is sure.
  add_keys_and_count_of_runs(call);
}

static void list_scan_buffers(gp_call *call) {
  const gp_buffer *keys = add_keys(call);
  gp_add_array_to_array(call)->may_also_be = keys;
}

static gp_variant lay_out(gp_call *call) {
  __typeof__(gp_lay_out_runs) *layout = call->family->combines_nothing ? gp_lay_out_runs
                                        : call->work.scans             ? gp_lay_out_scan_by_key
                                                                       : gp_lay_out_reduce_by_key;
  const gp_key_args args = layout(&call->work, format_of(keys_of(call)), &call->launch);
  GP_SET_ARGS(call, args);
  // Runs pack only where they need stints anyway, as most keys have too few ends to gain by it.
  return gp_flagged_variant(&args.flagged, false);
}

#define HEADER "primitives/families/keys/kernel.cuh"
#define ON_RUNS .takes_length = true, .auto_kind = GP_AUTO_SEGMENTS, .lay_out = lay_out

static const gp_family runs = {ON_RUNS, .combines_nothing = true, .takes_index_type = true,
                               .kernels = &(const gp_kernel_sources){.built_in = gp_runs_kernels},
                               .list_buffers = list_runs_buffers};

static const gp_family reduce = {
    ON_RUNS, .flags = GP_OPERATOR_FLAGS, .takes_index_type = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_reduce_by_key_kernels,
                                          .header = HEADER,
                                          .kernel_set = "keyed_kernels<false>"},
    .list_buffers = list_reduce_buffers};

static const gp_family scan = {
    ON_RUNS,
    .flags = GP_OPERATOR_FLAGS | GPU_REVERSE,
    .scans = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_scan_by_key_kernels,
                                          .header = HEADER,
                                          .kernel_set = "keyed_kernels<true>"},
    .list_buffers = list_scan_buffers,
    .has_no_outputs = gp_has_no_items};

static gpu_status submit(gp_call *call, const gp_keys *keys) {
  GP_TRY(gp_check_type("key_type", keys->key_type));
  call->request = keys;
  return gp_submit(call);
}

static gpu_status submit_by_key(gp_call *call, gpu_primitive primitive, gp_keys keys) {
  static const gp_family *const families[] = {&reduce, NULL, &scan};
  gp_set_family(call, primitive, families);
  if (call->family) return submit(call, &keys);
  return GP_INVALID("there is no arg-reduction by key; use gpu_segmented_arg_reduce");
}

gpu_status gpu_runs(const void *keys, gpu_type key_type, void *out_keys, void *out_lengths,
                    void *out_count, size_t n, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_on_items(__func__, key_type, n, options, stream);
  call.family = &runs;
  call.arrays.out = out_lengths;
  return submit(
      &call,
      &(gp_keys){.keys = keys, .key_type = key_type, .out_keys = out_keys, .out_count = out_count});
}

gpu_status gpu_runs_describe(gpu_type key_type, size_t n, const gpu_options *options,
                             gpu_plan *plan) {
  gp_call call = gp_call_on_items(__func__, key_type, n, options, NULL);
  call.family = &runs;
  gp_only_describe(&call, plan);
  return submit(&call, &(gp_keys){.key_type = key_type});
}

gpu_status gpu_reduce_by_key(const void *keys, gpu_type key_type, const void *in, gpu_type in_type,
                             void *out_keys, void *out, gpu_type out_type, void *out_count,
                             size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return submit_by_key(
      &call, GPU_REDUCE,
      (gp_keys){.keys = keys, .key_type = key_type, .out_keys = out_keys, .out_count = out_count});
}

gpu_status gpu_scan_by_key_inclusive(const void *keys, gpu_type key_type, const void *in,
                                     gpu_type in_type, void *out, gpu_type out_type, size_t n,
                                     gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return submit_by_key(&call, GPU_SCAN_INCLUSIVE, (gp_keys){.keys = keys, .key_type = key_type});
}

gpu_status gpu_scan_by_key_exclusive(const void *keys, gpu_type key_type, const void *in,
                                     gpu_type in_type, void *out, gpu_type out_type, size_t n,
                                     gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return submit_by_key(&call, GPU_SCAN_EXCLUSIVE, (gp_keys){.keys = keys, .key_type = key_type});
}

gpu_status gpu_by_key_describe(const gpu_call *call, gpu_type key_type, const gpu_options *options,
                               gpu_plan *plan) {
  gpu_call read;
  gp_call described;
  GP_TRY(gp_start_describing(call, options, plan, &read, &described));
  if (read.segments) return GP_INVALID("call.segments is set, but keys take their place");
  return submit_by_key(&described, read.primitive, (gp_keys){.key_type = key_type});
}

gpu_status gpu_internal_by_key(gp_template *op, gpu_primitive primitive, size_t n, gp_keys keys) {
  gp_call call = gp_call_of_template(op, n);
  return submit_by_key(&call, primitive, keys);
}
