#include "tests/support/shim.h"

shim_call shim_call_of(gpu_primitive primitive, gpu_type in_type, gpu_type out_type, gpu_op op,
                       size_t n) {
  return (shim_call){.shape = {.size = sizeof(gpu_call),
                               .primitive = primitive,
                               .in_type = in_type,
                               .out_type = out_type,
                               .op = op,
                               .n = n},
                     .options = GPU_OPTIONS_INIT};
}

gpu_status shim_run(const shim_call *call) { return shim_run_with(call, &call->options); }

gpu_status shim_run_segmented(const shim_call *call, const gpu_options *options) {
  const gpu_call *s = &call->shape;
  if (s->primitive == GPU_ARG_REDUCE) {
    return gpu_segmented_arg_reduce(call->in, s->in_type, call->out, call->out_index, s->n,
                                    s->segments, s->op, options, call->stream);
  }
  return (s->primitive == GPU_REDUCE ? gpu_segmented_reduce
          : s->primitive == GPU_SCAN_INCLUSIVE
              ? gpu_segmented_scan_inclusive
              : gpu_segmented_scan_exclusive)(call->in, s->in_type, call->out, s->out_type, s->n,
                                              s->segments, s->op, options, call->stream);
}

gpu_status shim_run_along_axes(const shim_call *call, const gpu_options *options) {
  const gpu_call *s = &call->shape;
  if (s->primitive == GPU_ARG_REDUCE) {
    return gpu_axis_arg_reduce(call->in, s->in_type, call->out, call->out_index, call->view, s->op,
                               options, call->stream);
  }
  return (s->primitive == GPU_REDUCE           ? gpu_axis_reduce
          : s->primitive == GPU_SCAN_INCLUSIVE ? gpu_axis_scan_inclusive
                                               : gpu_axis_scan_exclusive)(
      call->in, s->in_type, call->out, s->out_type, call->view, s->op, options, call->stream);
}

gpu_status shim_check_segments(const gpu_segments *segments, size_t n, int64_t *first_bad) {
  return gpu_check_segments(segments, n, first_bad, 0);
}

static gpu_status run_by_key(const shim_call *call, const gpu_options *options) {
  const gpu_call *s = &call->shape;
  if (s->primitive == GPU_REDUCE) {
    return gpu_reduce_by_key(call->by_key.keys, call->by_key.key_type, call->in, s->in_type,
                             call->by_key.out_keys, call->out, s->out_type, call->by_key.out_count,
                             s->n, s->op, options, call->stream);
  }
  return (s->primitive == GPU_SCAN_INCLUSIVE ? gpu_scan_by_key_inclusive
                                             : gpu_scan_by_key_exclusive)(
      call->by_key.keys, call->by_key.key_type, call->in, s->in_type, call->out, s->out_type, s->n,
      s->op, options, call->stream);
}

gpu_status shim_runs(const shim_call *call) {
  return gpu_runs(call->by_key.keys, call->by_key.key_type, call->by_key.out_keys, call->out_index,
                  call->by_key.out_count, call->shape.n, &call->options, call->stream);
}

gpu_status shim_describe_runs(const shim_call *call, gpu_plan *plan) {
  plan->size = sizeof(*plan);
  return gpu_runs_describe(call->by_key.key_type, call->shape.n, &call->options, plan);
}

shim_selection shim_selection_of(gpu_type type, size_t item_bytes, size_t n) {
  return (shim_selection){.item_bytes = item_bytes,
                          .n = n,
                          .condition = {.size = sizeof(gpu_condition), .type = type},
                          .options = GPU_OPTIONS_INIT};
}

gpu_status shim_select(const shim_selection *call) {
  return gpu_select(call->in, call->item_bytes, call->out, call->out_rest, call->out_indices,
                    call->out_count, call->n, &call->condition, &call->options, call->stream);
}

gpu_status shim_describe_selection(const shim_selection *call, gpu_plan *plan) {
  plan->size = sizeof(*plan);
  return gpu_select_describe(call->item_bytes, call->n, &call->condition, &call->options, plan);
}

gpu_status shim_run_with(const shim_call *call, const gpu_options *options) {
  const gpu_call *s = &call->shape;
  if (call->by_key.is_set) return run_by_key(call, options);
  if (call->view) return shim_run_along_axes(call, options);
  if (s->segments) return shim_run_segmented(call, options);
  if (s->primitive == GPU_SCAN_INCLUSIVE) {
    return gpu_scan_inclusive(call->in, s->in_type, call->out, s->out_type, s->n, s->op, options,
                              call->stream);
  }
  if (s->primitive == GPU_SCAN_EXCLUSIVE) {
    return gpu_scan_exclusive(call->in, s->in_type, call->out, s->out_type, s->n, s->op, options,
                              call->stream);
  }
  if (s->primitive == GPU_ARG_REDUCE) {
    return gpu_arg_reduce(call->in, s->in_type, call->out, call->out_index, s->n, s->op, options,
                          call->stream);
  }
  return gpu_reduce(call->in, s->in_type, call->out, s->out_type, s->n, s->op, options,
                    call->stream);
}

#define TYPED_CASE(function, type)                                                             \
  case type:                                                                                   \
    return with_options                                                                        \
               ? function##_ex(c->in, c->out, c->shape.n, c->shape.op, &c->options, c->stream) \
               : function(c->in, c->out, c->shape.n, c->shape.op, c->stream);

#define TYPED_SWITCH(function)             \
  switch (c->shape.in_type) {              \
    TYPED_CASE(function##_i32, GPU_I32)    \
    TYPED_CASE(function##_u32, GPU_U32)    \
    TYPED_CASE(function##_i64, GPU_I64)    \
    TYPED_CASE(function##_u64, GPU_U64)    \
    TYPED_CASE(function##_f32, GPU_F32)    \
    TYPED_CASE(function##_f64, GPU_F64)    \
    default: return GPU_ERROR_UNSUPPORTED; \
  }

gpu_status shim_run_typed(const shim_call *call, int with_options) {
  const shim_call *c = call;
  if (c->shape.primitive == GPU_REDUCE) TYPED_SWITCH(gpu_reduce)
  if (c->shape.primitive == GPU_SCAN_INCLUSIVE) TYPED_SWITCH(gpu_scan_inclusive)
  if (c->shape.primitive == GPU_SCAN_EXCLUSIVE) TYPED_SWITCH(gpu_scan_exclusive)
  return GPU_ERROR_UNSUPPORTED;
}

gpu_status shim_exact_add(const shim_call *call, gpu_exact_sum *sum) {
  return gpu_exact_add(call->in, call->shape.in_type, sum, call->shape.n, &call->options,
                       call->stream);
}

gpu_status shim_exact_merge(const gpu_exact_sum *other, gpu_exact_sum *sum) {
  return gpu_exact_merge(other, sum, 0);
}

gpu_status shim_exact_round(const gpu_exact_sum *sum, const shim_call *call) {
  return gpu_exact_round(sum, call->out, call->shape.out_type, &call->options, call->stream);
}

gpu_status shim_op_compile(const char *source, gpu_op *op) { return gpu_op_compile(source, op); }
void shim_op_destroy(gpu_op op) { gpu_op_destroy(op); }

gpu_status shim_describe(const shim_call *call, gpu_plan *plan) {
  plan->size = sizeof(*plan);
  if (call->by_key.is_set)
    return gpu_by_key_describe(&call->shape, call->by_key.key_type, &call->options, plan);
  if (call->view) return gpu_axis_describe(&call->shape, call->view, &call->options, plan);
  return gpu_describe(&call->shape, &call->options, plan);
}

gpu_status shim_workspace_create(void *memory, size_t bytes, gpu_workspace **workspace) {
  return gpu_workspace_create(memory, bytes, workspace, 0);
}

gpu_status shim_workspace_create_in(gpu_stream stream, void *memory, size_t bytes,
                                    gpu_workspace **workspace) {
  return gpu_workspace_create(memory, bytes, workspace, stream);
}

size_t shim_scratch_bytes(void) {
  size_t bytes = 0;
  return gpu_scratch_bytes(&bytes) == GPU_OK ? bytes : SIZE_MAX;
}

void shim_workspace_destroy(gpu_workspace *workspace) { gpu_workspace_destroy(workspace); }
gpu_status shim_release_scratch(void) { return gpu_release_scratch(); }
size_t shim_built_schemes(gpu_scheme *schemes, size_t capacity) {
  return gpu_built_schemes(schemes, capacity);
}
gpu_scheme shim_default_scheme(void) { return gpu_default_scheme(); }
const char *shim_scheme_name(gpu_scheme scheme) { return gpu_scheme_name(scheme); }
const char *shim_status_string(gpu_status status) { return gpu_status_string(status); }
const char *shim_last_error(void) { return gpu_last_error(); }
