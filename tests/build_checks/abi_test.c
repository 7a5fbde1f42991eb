// Pins what compiled programs rely on. A line here may be added, and never changed.
#include <gpuprims.h>

#define PIN(expression, value) _Static_assert((expression) == (value), #expression " changed")
#define PIN_FIELD(type, field, offset, bytes) \
  PIN(offsetof(type, field), offset);         \
  PIN(sizeof(((type *)0)->field), bytes)

// clang-format off
PIN(sizeof(gpu_status), 4);
PIN(GPU_OK, 0); PIN(GPU_ERROR_INVALID_ARGUMENT, 1); PIN(GPU_ERROR_UNSUPPORTED, 2);
PIN(GPU_ERROR_NO_DEVICE, 3); PIN(GPU_ERROR_OUT_OF_MEMORY, 4); PIN(GPU_ERROR_CUDA, 5);
PIN(GPU_ERROR_NCCL, 6);

PIN(sizeof(gpu_type), 4);
PIN(GPU_I8, 0); PIN(GPU_U8, 1); PIN(GPU_I16, 2); PIN(GPU_U16, 3); PIN(GPU_I32, 4); PIN(GPU_U32, 5);
PIN(GPU_I64, 6); PIN(GPU_U64, 7); PIN(GPU_F16, 8); PIN(GPU_BF16, 9); PIN(GPU_F32, 10);
PIN(GPU_F64, 11);
PIN(GPU_CUSTOM, 12);

PIN(sizeof(gpu_op), 4);
PIN(GPU_SUM, 0); PIN(GPU_PROD, 1); PIN(GPU_MIN, 2); PIN(GPU_MAX, 3);
PIN(GPU_AND, 4); PIN(GPU_OR, 5); PIN(GPU_XOR, 6);
PIN(GPU_ANY, 7); PIN(GPU_ALL, 8); PIN(GPU_COUNT_NONZERO, 9); PIN(GPU_MIN_MAX, 10);
PIN(GPU_SUM_ABS, 11); PIN(GPU_MAX_ABS, 12); PIN(GPU_SUM_SQUARES, 13); PIN(GPU_NORM, 14);
PIN(GPU_DOT, 15); PIN(GPU_MEAN, 16); PIN(GPU_VARIANCE, 17); PIN(GPU_STD, 18);
PIN(GPU_MEAN_VARIANCE, 19); PIN(GPU_LOGSUMEXP, 20); PIN(GPU_RECURRENCE, 21);

PIN(sizeof(gpu_scheme), 4);
PIN(GPU_SCHEME_DEFAULT, 0); PIN(GPU_SCHEME_LAST_BLOCK, 1); PIN(GPU_SCHEME_SECOND_LAUNCH, 2);
PIN(GPU_SCHEME_COOPERATIVE, 3); PIN(GPU_SCHEME_AUTO, 4); PIN(GPU_SCHEME_MAILBOX, 5);

PIN(sizeof(gpu_primitive), 4);
PIN(GPU_REDUCE, 0); PIN(GPU_ARG_REDUCE, 1); PIN(GPU_SCAN_INCLUSIVE, 2); PIN(GPU_SCAN_EXCLUSIVE, 3);

PIN(sizeof(gpu_compare), 4);
PIN(GPU_NE, 0); PIN(GPU_EQ, 1); PIN(GPU_LT, 2); PIN(GPU_LE, 3); PIN(GPU_GT, 4); PIN(GPU_GE, 5);

PIN(GPU_SKIP_NAN, 1); PIN(GPU_REVERSE, 2); PIN(GPU_EXACT, 4);
PIN(GPU_WIDE, 8); PIN(GPU_SAMPLE, 16); PIN(GPU_INIT_EACH, 32);
PIN(GPU_EXACT_WORDS, 72); PIN(sizeof(gpu_exact_sum), 576);
// clang-format on

// NOLINTBEGIN(bugprone-sizeof-expression): the sizes of pointer fields are meant
PIN_FIELD(gpu_options, size, 0, 8);
PIN_FIELD(gpu_options, scheme, 8, 4);
PIN_FIELD(gpu_options, flags, 12, 4);
PIN_FIELD(gpu_options, init, 16, 8);
PIN_FIELD(gpu_options, workspace, 24, 8);
PIN_FIELD(gpu_options, second, 32, 8);
PIN_FIELD(gpu_options, length, 40, 8);
PIN_FIELD(gpu_options, length_type, 48, 4);
PIN_FIELD(gpu_options, params_bytes, 52, 4);
PIN_FIELD(gpu_options, params, 56, 8);
PIN_FIELD(gpu_options, index_type, 64, 4);
PIN_FIELD(gpu_options, rows, 72, 8);

PIN_FIELD(gpu_rows, size, 0, 8);
PIN_FIELD(gpu_rows, width, 8, 8);
PIN_FIELD(gpu_rows, pitch, 16, 8);
PIN_FIELD(gpu_rows, out_pitch, 24, 8);
PIN_FIELD(gpu_rows, order, 32, 8);
PIN_FIELD(gpu_rows, order_type, 40, 4);
PIN_FIELD(gpu_rows, count, 48, 8);
PIN_FIELD(gpu_rows, second_width, 56, 8);

PIN_FIELD(gpu_call, size, 0, 8);
PIN_FIELD(gpu_call, primitive, 8, 4);
PIN_FIELD(gpu_call, in_type, 12, 4);
PIN_FIELD(gpu_call, out_type, 16, 4);
PIN_FIELD(gpu_call, op, 20, 4);
PIN_FIELD(gpu_call, n, 24, 8);
PIN_FIELD(gpu_call, segments, 32, 8);

PIN(sizeof(gpu_segments), 24);
PIN_FIELD(gpu_segments, count, 0, 8);
PIN_FIELD(gpu_segments, offsets, 8, 8);
PIN_FIELD(gpu_segments, offsets_type, 16, 4);

PIN_FIELD(gpu_view, size, 0, 8);
PIN_FIELD(gpu_view, ndim, 8, 4);
PIN_FIELD(gpu_view, axes, 12, 4);
PIN_FIELD(gpu_view, shape, 16, 8);
PIN_FIELD(gpu_view, strides, 24, 8);
PIN_FIELD(gpu_view, out_strides, 32, 8);
PIN_FIELD(gpu_view, second_strides, 40, 8);

PIN_FIELD(gpu_condition, size, 0, 8);
PIN_FIELD(gpu_condition, tested, 8, 8);
PIN_FIELD(gpu_condition, type, 16, 4);
PIN_FIELD(gpu_condition, compare, 20, 4);
PIN_FIELD(gpu_condition, value, 24, 8);

PIN_FIELD(gpu_plan, size, 0, 8);
PIN_FIELD(gpu_plan, scheme, 8, 4);
PIN_FIELD(gpu_plan, launches, 12, 4);
PIN_FIELD(gpu_plan, blocks, 16, 4);
PIN_FIELD(gpu_plan, threads, 20, 4);
PIN_FIELD(gpu_plan, scratch_bytes, 24, 8);
// NOLINTEND(bugprone-sizeof-expression)

#include "tests/build_checks/released_functions.h"

int main(void) {
  const gpu_options options = GPU_OPTIONS_INIT;
  return options.size == sizeof(options) && gpu_version() == GPU_VERSION ? 0 : 1;
}
