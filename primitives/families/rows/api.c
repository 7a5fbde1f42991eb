// The segmented calls that have options.rows, or an `init` for each segment. A call's request is
// its gpu_segments.
#include "primitives/families/families.h"
#include "primitives/families/rows/layout.h"
#include "primitives/operators/built_in/types.h"

gp_kernel_finder gp_rows_reduce_kernels, gp_rows_arg_reduce_kernels, gp_rows_scan_kernels;

static const gpu_segments *segments_of(const gp_call *call) { return call->request; }

static uint64_t count_input_rows(const gp_call *call) {
  return call->rows.order ? call->rows.count : call->work.n;
}

static uint64_t count_output_rows(const gp_call *call) {
  return call->work.scans ? call->work.n : segments_of(call)->count;
}

// A kernel multiplies a row's number by the pitch's bytes in one instruction, of 32-bit factors.
static gpu_status check_matrix(const gp_call *call, const char *pitch_name, size_t pitch,
                               uint64_t rows, uint32_t item_bytes) {
  if (pitch < call->rows.width) {
    return GP_INVALID("rows.%s is %zu, less than rows.width, %zu; it counts items, and 0 is dense",
                      pitch_name, pitch, call->rows.width);
  }
  if (pitch > INT32_MAX / item_bytes) {
    return GP_INVALID("rows.%s is %zu items, and must come to less than 2 GiB", pitch_name, pitch);
  }
  if (rows <= GP_MOST_ITEMS / gp_max(pitch, 1)) return GPU_OK;
  return GP_INVALID("the size of %zu rows overflows, at a rows.%s of %zu", (size_t)rows, pitch_name,
                    pitch);
}

static gpu_status check_order(const gp_call *call) {
  if (call->work.scans)
    return GP_INVALID("rows.order is set, but only reductions gather; gather the rows first");
  if (call->rows.count > INT32_MAX)
    return GP_INVALID("rows.count is %zu, and a gather reaches 2^31 - 1 rows", call->rows.count);
  if (call->rows.order_type == GPU_I32 || call->rows.order_type == GPU_I64) return GPU_OK;
  return GP_INVALID("rows.order_type must be GPU_I32 or GPU_I64");
}

static gpu_status check_second_width(const gp_call *call) {
  const gpu_rows *rows = &call->rows;
  if (rows->second_width > 1 && rows->second_width != rows->width) {
    return GP_INVALID("rows.second_width is %zu; make it 1, or 0 for the width of %zu",
                      rows->second_width, rows->width);
  }
  return GPU_OK;
}

static gpu_status check(const gp_call *call) {
  const gpu_rows *rows = &call->rows;
  if (call->work.finds_index) GP_TRY(gp_check_finds_index(call));
  if (rows->order) GP_TRY(check_order(call));
  GP_TRY(check_second_width(call));
  const uint32_t item_bytes = call->facts.item.bytes;
  const uint64_t most_rows = gp_max(call->work.n, segments_of(call)->count);
  GP_TRY(check_matrix(call, "width", rows->width, most_rows, item_bytes));
  GP_TRY(check_matrix(call, "pitch", rows->pitch, count_input_rows(call), item_bytes));
  return check_matrix(call, "out_pitch", rows->out_pitch, count_output_rows(call),
                      call->facts.result.bytes);
}

static bool has_no_outputs(const gp_call *call) {
  return call->rows.width == 0 || segments_of(call)->count == 0 || count_output_rows(call) == 0;
}

// Widens a buffer to `rows` rows. A buffer with no items stays empty.
static gp_buffer *spread(const gp_call *call, gp_buffer *buffer, uint64_t rows, uint64_t pitch) {
  if (buffer->count > 0)
    buffer->count = rows == 0 || call->has_no_outputs ? 0 : (rows - 1) * pitch + call->rows.width;
  return buffer;
}

static uint64_t second_width(const gp_call *call) {
  return call->rows.second_width ?: call->rows.width;
}

static gp_buffer *list_inputs(gp_call *call) {
  const gpu_rows *rows = &call->rows;
  gp_add_offsets(call, segments_of(call), GP_ARGUMENT(call, gp_rows_args, offsets));
  if (rows->order) {
    gp_add_buffer(call, (gp_buffer){.name = "rows.order",
                                    .address = rows->order,
                                    .count = call->work.n,
                                    .item_bytes = gp_types[rows->order_type].bytes,
                                    .argument = GP_ARGUMENT(call, gp_rows_args, order)});
  }
  gp_buffer *second = gp_add_second(call);
  if (second) second->count *= second_width(call);
  return spread(call, gp_add_input(call), count_input_rows(call), rows->pitch);
}

static void list_buffers(gp_call *call) {
  const gpu_rows *rows = &call->rows;
  const uint64_t out_rows = count_output_rows(call);
  const gp_buffer *in = list_inputs(call);
  if (call->work.finds_index) {
    spread(call, gp_add_output(call, "out_values", call->arrays.out != NULL), out_rows,
           rows->out_pitch);
    spread(call, gp_add_indices(call, "out_indices", 1), out_rows, rows->out_pitch);
    return;
  }
  gp_buffer *init = gp_add_init(call);
  if (call->work.has_init_each)
    spread(call, init, segments_of(call)->count, call->work.scans ? rows->width : rows->out_pitch);
  gp_buffer *out = spread(call, gp_add_output(call, "out", 1), out_rows, rows->out_pitch);
  if (call->work.scans && rows->out_pitch == rows->pitch) out->may_be = in;
  gp_allow_accumulating(call, init, out);
}

static gp_variant lay_out(gp_call *call) {
  const gpu_rows *rows = &call->rows;
  const gpu_segments *segments = segments_of(call);
  const bool has_factor = call->work.sizes.second && call->options.params;
  gp_rows_args args = {.order = rows->order,
                       .n = call->work.n,
                       .segments = segments->count,
                       .equal_length = call->work.n / gp_max(segments->count, 1),
                       .order_limit = (uint32_t)rows->count,
                       .width = (int32_t)gp_max(rows->width, 1),
                       .pitch = (int32_t)rows->pitch,
                       .out_pitch = (int32_t)rows->out_pitch,
                       .second_pitch = has_factor ? 0 : (int32_t)second_width(call),
                       .offset_bytes = segments->offsets_type == GPU_I32 ? 4 : 8,
                       .order_bytes = rows->order_type == GPU_I32 ? 4 : 8,
                       .shares_second = has_factor || second_width(call) == 1,
                       .is_reverse = call->work.is_reverse,
                       .exclusive = call->work.is_exclusive,
                       .has_init_each = call->work.has_init_each};
  const uintptr_t addresses = (uintptr_t)call->arrays.in | (uintptr_t)call->arrays.out |
                              (uintptr_t)call->arrays.out_index |
                              (args.shares_second ? 0 : (uintptr_t)call->options.second);
  const gp_variant variant =
      gp_lay_out_rows(&call->work, call->facts.item.bytes, addresses, &args, &call->launch);
  GP_SET_ARGS(call, args);
  return variant;
}

static uint32_t reduce_variants(gp_sizes sizes, bool has_length) {
  (void)has_length;
  return gp_rows_variants(sizes, false);
}

static uint32_t scan_variants(gp_sizes sizes, bool has_length) {
  (void)has_length;
  return gp_rows_variants(sizes, true);
}

#define HEADER "primitives/families/rows/kernel.cuh"
#define OF_ROWS                                                                                    \
  .auto_kind = GP_AUTO_SEGMENTS, .takes_rows = true, .check = check, .list_buffers = list_buffers, \
  .lay_out = lay_out, .has_no_outputs = has_no_outputs

static const gp_family reduce = {
    OF_ROWS, .flags = GP_OPERATOR_FLAGS | GPU_INIT_EACH,
    .kernels = &(const gp_kernel_sources){.built_in = gp_rows_reduce_kernels,
                                          .header = HEADER,
                                          .kernel_set = "rows_kernels<false>",
                                          .variants = reduce_variants}};

static const gp_family arg_reduce = {
    OF_ROWS, .flags = GP_OPERATOR_FLAGS, .finds_index = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_rows_arg_reduce_kernels}};

static const gp_family scan = {
    OF_ROWS, .flags = GP_OPERATOR_FLAGS | GPU_INIT_EACH | GPU_REVERSE, .scans = true,
    .kernels = &(const gp_kernel_sources){.built_in = gp_rows_scan_kernels,
                                          .header = HEADER,
                                          .kernel_set = "rows_kernels<true>",
                                          .variants = scan_variants}};

gpu_status gp_submit_segments_of_rows(gp_call *call, gpu_primitive primitive,
                                      const gpu_segments *segments) {
  static const gp_family *const families[] = {&reduce, &arg_reduce, &scan};
  gp_set_family(call, primitive, families);
  call->request = segments;
  if (!call->options.rows) call->rows = (gpu_rows){.width = 1, .pitch = 1, .out_pitch = 1};
  return gp_submit(call);
}
