// gpu_check_segments. The offsets are its items.
#include "primitives/host/entry.h"
#include "primitives/reduce/reduce.h"
#include "primitives/segments/kernels.h"
#include "primitives/segments/segments.h"

static void list_buffers(gp_call *call) {
  gp_add_input(call)->name = "segments.offsets";
  gp_buffer *first_bad = gp_add_output(call, "first_bad", 1);
  first_bad->item_bytes = sizeof(int64_t);
  first_bad->may_be_plain = true;
}

static const gp_family offsets_check = {.list_buffers = list_buffers,
                                        .find_kernels = gp_check_segments_kernels,
                                        .lay_out = gp_lay_out_reduce_call};

gpu_status gpu_check_segments(const gpu_segments *segments, size_t n, int64_t *first_bad,
                              gpu_stream stream) {
  GP_TRY(gp_check_segments(segments, n));
  const size_t offsets = gp_offsets_of(segments, NULL).count;
  const gpu_type type = offsets > 0 ? segments->offsets_type : GPU_I64;
  gp_call call = {
      .family = &offsets_check,
      .name = __func__,
      .shape = gp_shape(GPU_REDUCE, type, type, GPU_MIN, offsets, NULL),
      .operands = {.source = {.in = segments->offsets, .limit = n}, .sink.out = first_bad}};
  return gp_run(&call, NULL, stream);
}
