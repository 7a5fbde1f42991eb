// The public entry points of the primitives. Each only fills in a gp_call.
#include "primitives/host/call.h"

static gp_call call_of(gpu_primitive primitive, const void *in, gpu_type in_type, void *out,
                       gpu_type out_type, size_t n, gpu_op op) {
  return (gp_call){
      .shape = {.primitive = primitive, .in_type = in_type, .out_type = out_type, .op = op, .n = n},
      .in = in,
      .out = out};
}

gpu_status gpu_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type, size_t n,
                      gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_REDUCE, in, in_type, out, out_type, n, op);
  return gp_run(&call, options, stream);
}

gpu_status gpu_arg_reduce(const void *in, gpu_type type, void *out_value, int64_t *out_index,
                          size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_ARG_REDUCE, in, type, out_value, type, n, op);
  call.out_index = out_index;
  return gp_run(&call, options, stream);
}

gpu_status gpu_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_SCAN_INCLUSIVE, in, in_type, out, out_type, n, op);
  return gp_run(&call, options, stream);
}

gpu_status gpu_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_SCAN_EXCLUSIVE, in, in_type, out, out_type, n, op);
  return gp_run(&call, options, stream);
}

static gpu_status run_segmented(gp_call call, const gpu_segments *segments,
                                const gpu_options *options, gpu_stream stream) {
  if (!segments) return GP_INVALID("`segments` is NULL");
  call.shape.segments = segments;
  return gp_run(&call, options, stream);
}

gpu_status gpu_segmented_reduce(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                                size_t n, const gpu_segments *segments, gpu_op op,
                                const gpu_options *options, gpu_stream stream) {
  return run_segmented(call_of(GPU_REDUCE, in, in_type, out, out_type, n, op), segments, options,
                       stream);
}

gpu_status gpu_segmented_scan_inclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream) {
  return run_segmented(call_of(GPU_SCAN_INCLUSIVE, in, in_type, out, out_type, n, op), segments,
                       options, stream);
}

gpu_status gpu_segmented_scan_exclusive(const void *in, gpu_type in_type, void *out,
                                        gpu_type out_type, size_t n, const gpu_segments *segments,
                                        gpu_op op, const gpu_options *options, gpu_stream stream) {
  return run_segmented(call_of(GPU_SCAN_EXCLUSIVE, in, in_type, out, out_type, n, op), segments,
                       options, stream);
}

gpu_status gpu_segmented_arg_reduce(const void *in, gpu_type type, void *out_values,
                                    int64_t *out_indices, size_t n, const gpu_segments *segments,
                                    gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_ARG_REDUCE, in, type, out_values, type, n, op);
  call.out_index = out_indices;
  return run_segmented(call, segments, options, stream);
}

gpu_status gpu_check_segments(const gpu_segments *segments, size_t n, int64_t *first_bad,
                              gpu_stream stream) {
  if (!segments) return GP_INVALID("`segments` is NULL");
  GP_TRY(gp_check_segments(segments, n));
  const bool has_offsets = segments->offsets && segments->count > 0;
  gp_call call =
      call_of(GPU_REDUCE, segments->offsets, has_offsets ? segments->offsets_type : GPU_I64,
              first_bad, GPU_I64, has_offsets ? segments->count + 1 : 0, GPU_SUM);
  call.checks_offsets = true;
  call.offset_limit = n;
  return gp_run(&call, NULL, stream);
}

static gpu_status run_exact(gp_call call, const gpu_options *options, gpu_stream stream) {
  call.is_exact_call = true;
  return gp_run(&call, options, stream);
}

gpu_status gpu_exact_add(const void *in, gpu_type type, gpu_exact_sum *sum, size_t n,
                         const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_REDUCE, in, type, sum, type, n, GPU_SUM);
  call.writes_partial = true;
  return run_exact(call, options, stream);
}

gpu_status gpu_exact_merge(const gpu_exact_sum *other, gpu_exact_sum *sum, gpu_stream stream) {
  gp_call call = call_of(GPU_REDUCE, NULL, GPU_F64, sum, GPU_F64, 0, GPU_SUM);
  call.partials = other;
  call.partial_count = 1;
  call.writes_partial = true;
  return run_exact(call, NULL, stream);
}

gpu_status gpu_exact_round(const gpu_exact_sum *sum, void *out, gpu_type out_type,
                           const gpu_options *options, gpu_stream stream) {
  gp_call call = call_of(GPU_REDUCE, NULL, out_type, out, out_type, 0, GPU_SUM);
  call.partials = sum;
  call.partial_count = 1;
  return run_exact(call, options, stream);
}

int gpu_version(void) { return GPU_VERSION; }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define TYPED_CALL(function, suffix, T, type)                                                   \
  gpu_status function##_##suffix(const T *in, T *out, size_t n, gpu_op op, gpu_stream stream) { \
    return function(in, type, out, type, n, op, NULL, stream);                                  \
  }                                                                                             \
  gpu_status function##_##suffix##_ex(const T *in, T *out, size_t n, gpu_op op,                 \
                                      const gpu_options *options, gpu_stream stream) {          \
    return function(in, type, out, type, n, op, options, stream);                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define TYPED_CALLS(function)                  \
  TYPED_CALL(function, i32, int32_t, GPU_I32)  \
  TYPED_CALL(function, u32, uint32_t, GPU_U32) \
  TYPED_CALL(function, i64, int64_t, GPU_I64)  \
  TYPED_CALL(function, u64, uint64_t, GPU_U64) \
  TYPED_CALL(function, f32, float, GPU_F32)    \
  TYPED_CALL(function, f64, double, GPU_F64)

TYPED_CALLS(gpu_reduce)
TYPED_CALLS(gpu_scan_inclusive)
TYPED_CALLS(gpu_scan_exclusive)
