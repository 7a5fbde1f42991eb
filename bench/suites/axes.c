// The calls along axes: on the shapes that programs have, and on a sweep of widths.
#include <stdio.h>

#include "bench/harness/suite.h"
#include "bench/suites/measure_call.h"

enum { USUAL_ITEMS = 1 << 26, EVERY_WIDTH_UP_TO = 70 };

typedef struct {
  gpu_primitive primitive;
  gpu_op op;
} job;

static const job jobs[] = {{GPU_REDUCE, GPU_SUM},
                           {GPU_REDUCE, GPU_MAX},
                           {GPU_ARG_REDUCE, GPU_MAX},
                           {GPU_SCAN_INCLUSIVE, GPU_SUM}};

static point point_on(job work, int type, dense_view view) {
  point p = point_of(work.primitive, type, type, work.op,
                     view.pieces * view.outer * view.length * view.inner);
  p.view = view;
  return p;
}

// The dimensions worked along are adjacent, but for any pieces.
static const struct {
  const char *name;
  dense_view view;
  bool has_one_axis;
} shapes[] = {
    {"[2^24, 4] 0", {1, 1, 1 << 24, 4}, true},
    {"[2^24, 4] 1", {1, 1 << 24, 4, 1}, true},
    {"[2^20, 64] 0", {1, 1, 1 << 20, 64}, true},
    {"[2^20, 64] 1", {1, 1 << 20, 64, 1}, true},
    {"[2^17, 512] 0", {1, 1, 1 << 17, 512}, true},
    {"[8192, 8192] 0", {1, 1, 8192, 8192}, true},
    {"[8192, 8192] 1", {1, 8192, 8192, 1}, true},
    {"[64, 2^20] 0", {1, 1, 64, 1 << 20}, true},
    {"[64, 2^20] 1", {1, 64, 1 << 20, 1}, true},
    {"[4, 2^24] 0", {1, 1, 4, 1 << 24}, true},
    {"[4, 2^24] 1", {1, 4, 1 << 24, 1}, true},
    {"[256, 512, 512] 0", {1, 1, 256, 1 << 18}, true},
    {"[256, 512, 512] 1", {1, 256, 512, 512}, true},
    {"[256, 512, 512] 2", {1, 1 << 17, 512, 1}, true},
    {"[64, 256, 64, 64] 0 2 3", {64, 256, 4096, 1}, false},
    {"[64, 64, 64, 256] 0 1 2", {1, 1, 1 << 18, 256}, false},
    {"[4096, 128] 1", {1, 4096, 128, 1}, true},
    {"[32, 4096] 1", {1, 32, 4096, 1}, true},
    {"[64, 131072] 1", {1, 64, 131072, 1}, true},
};

static void list_axes(listing *list) {
  const filter *wanted = list->wanted;
  for (const job *work = jobs; work < jobs + sizeof(jobs) / sizeof(jobs[0]); ++work) {
    for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); ++i) {
      point p = point_on(*work, chosen(wanted->type, GPU_F32), shapes[i].view);
      (void)snprintf(p.view_name, sizeof(p.view_name), "%s", shapes[i].name);
      p.every_scheme = true;
      if (is_scan(&p.call) && !shapes[i].has_one_axis) continue;
      if (!wanted->n || wanted->n == p.call.n) add_point(list, p);
    }
  }
}

// Every narrow one, then those around each power of two and each multiple of 9 of one, which is
// about where tiles fill. Returns 0 after the last.
static size_t next_width(size_t width) {
  if (width < EVERY_WIDTH_UP_TO) return width + 1;
  for (size_t power = 64; power <= 1 << 16; power *= 2) {
    if (width <= power) return width + 1 < power ? power - 1 : width + 1;
    if (width < power / 8 * 9) return power / 8 * 9;
    if (width < power / 4 * 5 + 1) return power / 4 * 5 + 1;
  }
  return 0;
}

static void list_widths_of(listing *list, job work, int type) {
  const size_t n = list->wanted->n ? list->wanted->n : USUAL_ITEMS;
  for (int is_down = 0; is_down <= 1; ++is_down) {
    for (size_t width = 1; width > 0 && width <= n; width = next_width(width)) {
      const dense_view rows = {1, n / width, width, 1};
      const dense_view columns = {1, 1, n / width, width};
      point p = point_on(work, type, is_down ? columns : rows);
      p.variant = is_down ? "columns" : "rows";
      (void)snprintf(p.view_name, sizeof(p.view_name), "%zu", width);
      add_point(list, p);
    }
  }
}

static void list_widths(listing *list) {
  static const int types[] = {GPU_U8, GPU_F16, GPU_F32, GPU_F64};
  const filter *wanted = list->wanted;
  for (const job *work = jobs; work < jobs + sizeof(jobs) / sizeof(jobs[0]); ++work) {
    for (size_t i = 0; i < (wanted->type == ANY ? sizeof(types) / sizeof(types[0]) : 1); ++i) {
      const int type = chosen(wanted->type, types[i]);
      const bool is_asked_for = wanted->op != ANY || (wanted->primitive == GPU_ARG_REDUCE);
      const bool is_usual =
          work->op == GPU_SUM || (work->primitive == GPU_ARG_REDUCE && type == GPU_F32);
      if (is_usual || is_asked_for) list_widths_of(list, *work, type);
    }
  }
}

const suite suite_axes = {"axes", "each axis of some arrays, most of 2^26 f32", list_axes,
                          measure_call, false};
const suite suite_widths = {"widths", "rows and columns of many widths (2^26 items unless chosen)",
                            list_widths, measure_call, false};
