// The segmented calls, on every shape of segments.
#include "bench/harness/suite.h"
#include "bench/suites/measure_call.h"

static void list_segments(listing *list) {
  static const segment_shape shapes[] = {{"1", EQUAL, 1},
                                         {"3", EQUAL, 3},
                                         {"4", EQUAL, 4},
                                         {"7", EQUAL, 7},
                                         {"32", EQUAL, 32},
                                         {"100", EQUAL, 100},
                                         {"256", EQUAL, 256},
                                         {"4096", EQUAL, 4096},
                                         {"8192", EQUAL, 8192},
                                         {"1Mi", EQUAL, 1 << 20},
                                         {"16Mi", EQUAL, 1 << 24},
                                         {"power-law", POWER_LAW, 0},
                                         {"90%-empty", MOSTLY_EMPTY, 16},
                                         {"half-array", HALF_ARRAY, 1024},
                                         {"one-giant", ONE_GIANT, 3},
                                         {"empty-first", EMPTY_FIRST, 8}};
  const int type = chosen(list->wanted->type, GPU_F32);
  const size_t n = list->wanted->n ? list->wanted->n : 1 << 26;
  static const struct {
    gpu_primitive primitive;
    bool as_rows;
    const char *variant;
  } forms[] = {{GPU_REDUCE, false, "offsets"},          {GPU_REDUCE, true, "rows"},
               {GPU_ARG_REDUCE, false, "offsets"},      {GPU_ARG_REDUCE, true, "rows"},
               {GPU_SCAN_INCLUSIVE, false, "offsets"},  {GPU_SCAN_INCLUSIVE, true, "rows"},
               {GPU_SCAN_EXCLUSIVE, false, "exclusive"}};
  for (size_t form = 0; form < sizeof(forms) / sizeof(forms[0]); ++form) {
    const gpu_primitive primitive = forms[form].primitive;
    const int op = chosen(list->wanted->op, primitive == GPU_ARG_REDUCE ? GPU_MAX : GPU_SUM);
    // CUB's arg-reductions and its scans are wrapped for two types alone, and the scans for sums.
    if (primitive != GPU_REDUCE && type != GPU_F32 && type != GPU_I32) continue;
    if (primitive >= GPU_SCAN_INCLUSIVE && op != GPU_SUM) continue;
    for (const segment_shape *shape = shapes; shape < shapes + sizeof(shapes) / sizeof(shapes[0]);
         ++shape) {
      point p =
          point_of(primitive, type, type, op, shape->kind == EQUAL ? n - n % shape->length : n);
      p.shape = shape;
      p.every_scheme = true;
      p.as_rows = forms[form].as_rows;
      p.variant = forms[form].variant;
      if (p.as_rows && shape->kind != EQUAL) continue;
      // An exclusive scan runs the inclusive one's code, so one shape will do.
      if (primitive == GPU_SCAN_EXCLUSIVE && shape->kind != POWER_LAW) continue;
      if (p.call.n > 0) add_point(list, p);
    }
  }
}

const suite suite_segments = {"segments", "every shape of segments (2^26 f32 unless chosen)",
                              list_segments, measure_call, false};
