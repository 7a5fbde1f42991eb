// Pins what compiled programs rely on. A line here may be added, and never changed.
#include <gpuprims.h>

#include "primitives/device/arguments.h"
#include "primitives/launch.h"
#include "primitives/nccl/shards.h"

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
PIN(GPU_WIDE, 8); PIN(GPU_SAMPLE, 16);
PIN(GPU_EXACT_WORDS, 72); PIN(sizeof(gpu_exact_sum), 576);

// Compiled into programs by gpuprims.cuh.
PIN(GP_LAUNCH_RESIDENT, 1); PIN(GP_LAUNCH_TWICE, 2); PIN(GP_LAUNCH_SHRINKS, 4);
PIN(GP_LAUNCH_OVERLAPS, 8); PIN(GP_LAUNCH_GRANTS, 32); PIN(GP_LAUNCH_NUMBERS, 64);
PIN(GP_GRANTED_NUMBERS, 1); PIN(GP_GRANTED_ZEROS, 2); PIN(GP_GRANTED_RESIDENCE, 4);
PIN(GP_IS_KEYS, 1); PIN(GP_IS_LIST, 2); PIN(GP_IS_COUNT, 3); PIN(GP_FUNCTION_TAG, 1);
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

PIN_FIELD(gp_grant, scratch_bytes, 8, 8);
PIN_FIELD(gp_grant, granted, 16, 4);
PIN_FIELD(gp_grid, scratch_bytes, 8, 8);
PIN_FIELD(gp_grid, granted, 16, 4);
PIN_FIELD(gp_scratch, ticket, 128, 8);
PIN(sizeof(gp_scratch), 256);
PIN(sizeof(gp_launch), 56);
PIN_FIELD(gp_launch, kernel, 0, 8);
PIN_FIELD(gp_launch, second_kernel, 8, 8);
PIN_FIELD(gp_launch, arguments, 16, 8);
PIN_FIELD(gp_launch, scratch_argument, 24, 8);
PIN_FIELD(gp_launch, scratch_bytes, 32, 8);
PIN_FIELD(gp_launch, blocks, 40, 4);
PIN_FIELD(gp_launch, threads, 44, 4);
PIN_FIELD(gp_launch, shared_bytes, 48, 4);
PIN_FIELD(gp_launch, flags, 52, 4);
PIN_FIELD(gp_launch_checks, in.address, 8, 8);
PIN_FIELD(gp_launch_checks, in.count, 16, 8);
PIN_FIELD(gp_launch_checks, in.item_bytes, 24, 8);
PIN_FIELD(gp_launch_checks, in.alignment, 32, 8);
PIN_FIELD(gp_launch_checks, out, 40, 32);
PIN_FIELD(gp_launch_checks, cuda_error, 72, 4);
PIN_FIELD(gp_launch_checks, may_run_in_place, 76, 4);
PIN_FIELD(gp_launch_checks, call.shape, 80, 8);
PIN_FIELD(gp_launch_checks, call.options, 88, 8);
PIN_FIELD(gp_launch_checks, call.plan, 96, 8);
PIN_FIELD(gp_launch_checks, call.in_argument, 104, 8);
PIN_FIELD(gp_launch_checks, call.out_argument, 112, 8);
PIN_FIELD(gp_launch_checks, call.init_argument, 120, 8);
PIN_FIELD(gp_launch_checks, call.offsets_argument, 128, 8);
PIN_FIELD(gp_launch_checks, call.init_copy, 136, 8);
PIN_FIELD(gp_launch_checks, call.schemes, 144, 8);
PIN_FIELD(gp_launch_checks, call.scheme_argument, 152, 8);
PIN_FIELD(gp_launch_checks, call.view, 168, 8);
PIN_FIELD(gp_launch_checks, call.workspace_bytes, 176, 8);
PIN_FIELD(gp_launch_checks, call.length_argument, 184, 8);
PIN_FIELD(gp_launch_checks, call.further, 192, 8);
PIN_FIELD(gp_launch_checks, call.further_count, 200, 8);
PIN(sizeof(gp_further_array), 56);
PIN_FIELD(gp_further_array, role, 0, 8);
PIN_FIELD(gp_further_array, name, 8, 8);
PIN_FIELD(gp_further_array, array, 16, 32);
PIN_FIELD(gp_further_array, argument, 48, 8);
// NOLINTEND(bugprone-sizeof-expression)

#include "tests/build_checks/released_functions.h"

int main(void) {
  const gpu_options options = GPU_OPTIONS_INIT;
  return options.size == sizeof(options) && gpu_version() == GPU_VERSION ? 0 : 1;
}
