// Sums of segments of rows through the C API, the CUDA header and a compiled operator.
// rows_beside_frameworks.py has the other operators, and the peers.
#include "bench/suites/jobs/rows.h"

#include <stdlib.h>

#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/matching.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"
#include "bench/suites/workload.h"

static gpu_op compiled_sum(void) {
  static const char source[] =
      "typedef float item, state, result; typedef char params;"
      "state identity(void) { return 0; }"
      "state load(item x, int64_t index, const params *p) { return x; }"
      "state combine(state a, state b) { return a + b; }"
      "result finish(state s, const params *p) { return s; }";
  static gpu_op op;
  if (!op && gpu_op_compile(source, &op) != GPU_OK) die("%s", gpu_last_error());
  return op;
}

static bool draw_segments(const point *at, size_t n, gpu_segments *segments) {
  int32_t *drawn = draw_offsets(at->shape, n, &segments->count);
  const size_t bytes = (segments->count + 1) * sizeof(*drawn);
  void *on_device = point_memory(bytes);
  if (on_device) check_cuda(cudaMemcpy(on_device, drawn, bytes, cudaMemcpyHostToDevice));
  free(drawn);
  segments->offsets = on_device;
  return on_device;
}

static void enter_interfaces(contest *c, shim_call call) {
  enter_ours(c, "default", &call);
  enter_ours(c, "header", &call)->run = add_rows_by_header;
  call.shape.in_type = call.shape.out_type = GPU_CUSTOM;
  call.shape.op = compiled_sum();
  enter_ours(c, "compiled_op", &call);
}

// The point's `job` is whether it gathers.
static bool measure_rows(const point *at, result *measured) {
  const bool scans = is_scan(&at->call);
  const size_t width = at->item_bytes / sizeof(float);
  const size_t n = at->call.n / width;
  const size_t in_bytes = n * at->item_bytes;
  reuse_point_memory();
  void *in = point_memory(in_bytes);
  int32_t *order = at->job ? point_memory(n * sizeof(*order)) : NULL;
  gpu_segments segments = {.offsets_type = GPU_I32};
  if (!in || (at->job && !order) || !draw_segments(at, n, &segments)) return false;
  matching job = {.call = {.job = scans,
                           .item_bytes = at->item_bytes,
                           .segments = (int)segments.count,
                           .in = in,
                           .offsets = segments.offsets,
                           .keys = order},
                  .out_bytes = scans ? in_bytes : segments.count * at->item_bytes};
  contest c = {.at = at,
               .moved_bytes = in_bytes + job.out_bytes + (segments.count + (order ? n : 0)) * 4,
               .yardstick = {point_memory(in_bytes), in, in_bytes}};
  if (!c.yardstick.to || !give_outputs(&job)) return false;
  // These numbers are not negative, so no sum is -0, and no order of adding rounds them.
  fill_flags(in, GPU_F32, n * width, 0.25);
  if (order) fill_below(order, n, (int32_t)n);

  const gpu_rows rows = {
      .size = sizeof(rows), .width = width, .order = order, .order_type = GPU_I32, .count = n};
  shim_call call = shim_call_of(at->call.primitive, GPU_F32, GPU_F32, GPU_SUM, n);
  call.in = in;
  call.out = job.call.out;
  call.shape.segments = &segments;
  call.options.rows = &rows;
  enter_interfaces(&c, call);
  hold_matching_contest(&c, &job, &(contender){.function = add_rows_plainly}, measured);
  return true;
}

static void list_rows(listing *list) {
  static const segment_shape shapes[] = {
      {"24", EQUAL, 24}, {"90%-empty", MOSTLY_EMPTY, 16}, {"half-array", HALF_ARRAY, 1024}};
  static const struct {
    gpu_primitive primitive;
    bool gathers;
    int row_bytes;
    const char *variant;
  } forms[] = {{GPU_REDUCE, false, 148, "148 bytes"},
               {GPU_REDUCE, false, 512, "512 bytes"},
               {GPU_REDUCE, true, 512, "512 bytes gathered"},
               {GPU_SCAN_INCLUSIVE, false, 512, "512 bytes"}};
  const size_t lengths[] = {list->wanted->n ?: 1 << 16, 1 << 26};
  for (size_t form = 0; form < sizeof(forms) / sizeof(forms[0]); ++form) {
    for (size_t shape = 0; shape < sizeof(shapes) / sizeof(shapes[0]); ++shape) {
      for (int i = 0; i < (list->wanted->n ? 1 : 2); ++i) {
        point p = point_of(forms[form].primitive, GPU_F32, GPU_F32, GPU_SUM, lengths[i]);
        p.shape = &shapes[shape];
        p.variant = forms[form].variant;
        p.item_bytes = forms[form].row_bytes;
        p.job = forms[form].gathers;
        if (p.call.n * sizeof(float) >= (size_t)p.item_bytes) add_point(list, p);
      }
    }
  }
}

const suite suite_rows = {"rows", "sums of segments of rows, through each interface", list_rows,
                          measure_rows, false};
