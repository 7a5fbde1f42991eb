// All that a family's entry points need.
#ifndef PRIMITIVES_HOST_ENTRY_H_
#define PRIMITIVES_HOST_ENTRY_H_

#include "primitives/host/buffers.h"
#include "primitives/host/check.h"
#include "primitives/host/run.h"
#include "primitives/operators/rules.h"

static inline gpu_call gp_shape(gpu_primitive primitive, gpu_type in_type, gpu_type out_type,
                                gpu_op op, size_t n, const gpu_segments *segments) {
  return (gpu_call){sizeof(gpu_call), primitive, in_type, out_type, op, n, segments};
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

#endif  // PRIMITIVES_HOST_ENTRY_H_
