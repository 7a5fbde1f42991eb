// Reductions of what the kernel before has just written, and the kernel after reads again.
#include <stdio.h>

#include "bench/harness/suite.h"
#include "bench/suites/measure_call.h"
#include "bench/suites/measure_statistic.h"

static const struct {
  gpu_primitive primitive;
  gpu_op op;
  size_t row;  // 0: a flat call
} calls[] = {{GPU_REDUCE, GPU_SUM, 0},      {GPU_ARG_REDUCE, GPU_MAX, 0},
             {GPU_REDUCE, GPU_VARIANCE, 0}, {GPU_REDUCE, GPU_SUM, 768},
             {GPU_REDUCE, GPU_SUM, 1001},   {GPU_REDUCE, GPU_SUM, 50257}};

static bool measure_fresh(const point *at, result *measured) {
  return (is_statistic(at->call.op) ? measure_statistic : measure_call)(at, measured);
}

static void list_fresh(listing *list) {
  static const size_t mebibytes[] = {32, 48, 56, 64, 96, 112, 128, 256};
  const size_t wanted = list->wanted->n;
  for (size_t call = 0; call < sizeof(calls) / sizeof(calls[0]); ++call) {
    for (size_t i = 0; i < (wanted ? 1 : sizeof(mebibytes) / sizeof(mebibytes[0])); ++i) {
      const size_t row = calls[call].row;
      point p = point_of(calls[call].primitive, GPU_F32, GPU_F32, calls[call].op,
                         wanted ?: (mebibytes[i] << 18) - 3);
      p.style = FRESH;
      if (row) {
        p.view = (dense_view){1, (p.call.n + row - 1) / row, row, 1};
        p.call.n = p.view.outer * row;
        (void)snprintf(p.view_name, sizeof(p.view_name), "rows %zu", row);
      }
      add_point(list, p);
    }
  }
}

const suite suite_fresh = {"fresh", "reductions between a writer and a reader of their input",
                           list_fresh, measure_fresh, true};
