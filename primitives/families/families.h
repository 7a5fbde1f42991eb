// What a family's entry points need, and what families ask of each other. A family that no other
// calls has no line here.
#ifndef PRIMITIVES_FAMILIES_FAMILIES_H_
#define PRIMITIVES_FAMILIES_FAMILIES_H_

#include "primitives/host/call/buffers.h"
#include "primitives/host/call/check.h"
#include "primitives/host/call/submit.h"
#include "primitives/operators/built_in/rules.h"
#include "primitives/operators/providers.h"

// ---- Each of these gives a call its family, and submits it. ----

gpu_status gp_submit_segmented(gp_call *call, gpu_primitive primitive,
                               const gpu_segments *segments);
gpu_status gp_submit_equal_segments(gp_call *call, gpu_primitive primitive, size_t segments);
// The segments are known to be sound, and the options have been read.
gpu_status gp_submit_segments_of_rows(gp_call *call, gpu_primitive primitive,
                                      const gpu_segments *segments);

// ---- segments/ ----

void gp_add_offsets(gp_call *call, const gpu_segments *segments, void *argument);

// ---- describe.c ----

// Starts a call from what a describing function is given, and sets *read to a copy of `given`.
gpu_status gp_start_describing(const gpu_call *given, const gpu_options *options, gpu_plan *plan,
                               gpu_call *read, gp_call *call);

// ---- reduce/, scan/ and exact/ ----

extern const gp_family gp_reduce, gp_arg_reduce, gp_scan, gp_exact_sum;

// Any family that finds indices has this function as its `check`.
gpu_status gp_check_finds_index(const gp_call *call);

// Any family that runs the flat reduction's kernel has this function as its `lay_out`.
gp_variant gp_lay_out_reduce_call(gp_call *call);

// ---- For families that serve several primitives ----

// `of_primitive` has a family for GPU_REDUCE, for GPU_ARG_REDUCE and for both scans, in that order.
static inline void gp_set_family(gp_call *call, gpu_primitive primitive,
                                 const gp_family *const of_primitive[3]) {
  call->family = of_primitive[gp_min(primitive, GPU_SCAN_INCLUSIVE)];
  call->work.is_exclusive = primitive == GPU_SCAN_EXCLUSIVE;
}

static inline void gp_set_flat_family(gp_call *call, gpu_primitive primitive) {
  static const gp_family *const flat[] = {&gp_reduce, &gp_arg_reduce, &gp_scan};
  gp_set_family(call, primitive, flat);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define GP_TYPED_CALL(function, suffix, T, type)                                                \
  gpu_status function##_##suffix##_ex(const T *in, T *out, size_t n, gpu_op op,                 \
                                      const gpu_options *options, gpu_stream stream) {          \
    GP_TRY(gp_check_gives_one_value(op));                                                       \
    return function(in, type, out, type, n, op, options, stream);                               \
  }                                                                                             \
  gpu_status function##_##suffix(const T *in, T *out, size_t n, gpu_op op, gpu_stream stream) { \
    return function##_##suffix##_ex(in, out, n, op, NULL, stream);                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Defines function_f32, function_f32_ex and the like.
#define GP_TYPED_CALLS(function)                  \
  GP_TYPED_CALL(function, i32, int32_t, GPU_I32)  \
  GP_TYPED_CALL(function, u32, uint32_t, GPU_U32) \
  GP_TYPED_CALL(function, i64, int64_t, GPU_I64)  \
  GP_TYPED_CALL(function, u64, uint64_t, GPU_U64) \
  GP_TYPED_CALL(function, f32, float, GPU_F32)    \
  GP_TYPED_CALL(function, f64, double, GPU_F64)

#endif  // PRIMITIVES_FAMILIES_FAMILIES_H_
