// The statistics, float products, GPU_WIDE and lengths on the device, beside the plain sum.
#include <stdio.h>

#include "bench/harness/suite.h"
#include "bench/suites/measure_statistic.h"

enum { USUAL_ITEMS = 1 << 26 };

static point statistic(gpu_primitive primitive, int type, int op, size_t n) {
  const bool is_wide = op == GPU_SUM;
  // A sum of so many would overflow f16.
  const int real = primitive == GPU_REDUCE && number_types[type].bytes == 2 && op != GPU_MIN_MAX
                       ? GPU_F32
                       : type;
  const int out_type = op == GPU_ANY || op == GPU_ALL ? GPU_U8
                       : op == GPU_COUNT_NONZERO      ? GPU_I64
                                                      : real;
  point p = point_of(primitive, type, out_type, op, n);
  p.flags = is_wide ? GPU_WIDE : 0;
  p.variant = is_wide ? "wide" : "";
  return p;
}

static void list_flat(listing *list) {
  const size_t wanted = list->wanted->n;
  const size_t lengths[] = {wanted, 1 << 16, 1 << 20};  // 0 stands for 1 GiB in all
  for (int length = 0; length < (wanted ? 1 : 3); ++length) {
    for (int type = length == 0 ? GPU_F16 : GPU_F32; type <= GPU_F64; ++type) {
      for (int op = 0; op < OP_COUNT; ++op) {
        if (!is_statistic(op) && op != GPU_PROD && (op != GPU_SUM || type == GPU_F64)) continue;
        const size_t of_a_gib =
            ((size_t)1 << 30) / number_types[type].bytes / (takes_second(op) ? 2 : 1);
        add_point(list,
                  statistic(GPU_REDUCE, type, op, lengths[length] ? lengths[length] : of_a_gib));
      }
    }
  }
}

typedef struct {
  const char *name;
  dense_view view;
} shape;

static const shape segments[] = {{"offsets 100", {1, USUAL_ITEMS / 100, 100, 1}},
                                 {"offsets 4096", {1, USUAL_ITEMS / 4096, 4096, 1}}};

static void add_on(listing *list, gpu_primitive primitive, int op, const shape *on,
                   bool as_offsets) {
  const dense_view *v = &on->view;
  point p = statistic(primitive, chosen(list->wanted->type, GPU_F32), op,
                      v->pieces * v->outer * v->length * v->inner);
  p.view = *v;
  p.as_offsets = as_offsets;
  (void)snprintf(p.view_name, sizeof(p.view_name), "%s", on->name);
  if (p.call.in_type >= GPU_F16 && (!list->wanted->n || list->wanted->n == p.call.n))
    add_point(list, p);
}

static void add_by_offsets(listing *list, gpu_primitive primitive, int op) {
  for (size_t i = 0; i < sizeof(segments) / sizeof(segments[0]); ++i)
    add_on(list, primitive, op, &segments[i], true);
}

static void list_axes(listing *list) {
  static const gpu_op ops[] = {GPU_VARIANCE, GPU_NORM, GPU_LOGSUMEXP, GPU_DOT, GPU_PROD};
  static const shape shapes[] = {
      {"[8192, 8192] 0", {1, 1, 8192, 8192}},          {"[8192, 8192] 1", {1, 8192, 8192, 1}},
      {"[512, 131072] 0", {1, 1, 512, 131072}},        {"[512, 131072] 1", {1, 512, 131072, 1}},
      {"[64, 256, 64, 64] 0 2 3", {64, 256, 4096, 1}}, {"[87381, 768] 0", {1, 1, 87381, 768}},
      {"[87381, 768] 1", {1, 87381, 768, 1}},          {"[1335, 50257] 1", {1, 1335, 50257, 1}}};
  for (size_t op = 0; op < sizeof(ops) / sizeof(ops[0]); ++op) {
    for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); ++i)
      add_on(list, GPU_REDUCE, ops[op], &shapes[i], false);
  }
  add_by_offsets(list, GPU_REDUCE, GPU_VARIANCE);
  add_by_offsets(list, GPU_REDUCE, GPU_PROD);
}

static void list_scans(listing *list) {
  static const gpu_op ops[] = {GPU_RECURRENCE, GPU_LOGSUMEXP, GPU_SUM, GPU_PROD};
  static const shape shapes[] = {{"[64, 2^20] 1", {1, 64, 1 << 20, 1}},
                                 {"[8192, 8192] 1", {1, 8192, 8192, 1}},
                                 {"[87381, 768] 1", {1, 87381, 768, 1}},
                                 {"[8192, 8192] 0", {1, 1, 8192, 8192}},
                                 {"[2^20, 64] 0", {1, 1, 1 << 20, 64}}};
  const filter *wanted = list->wanted;
  for (size_t op = 0; op < sizeof(ops) / sizeof(ops[0]); ++op) {
    const point flat = statistic(GPU_SCAN_INCLUSIVE, chosen(wanted->type, GPU_F32), ops[op],
                                 wanted->n ? wanted->n : USUAL_ITEMS);
    if (flat.call.in_type < GPU_F32) continue;  // too coarse to check step by step
    add_point(list, flat);
    for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); ++i)
      add_on(list, GPU_SCAN_INCLUSIVE, ops[op], &shapes[i], false);
    add_by_offsets(list, GPU_SCAN_INCLUSIVE, ops[op]);
  }
}

static void list_lengths(listing *list) {
  static const struct {
    const char *variant;
    size_t length, capacity;
  } cases[] = {{"in 2^26", 1 << 16, USUAL_ITEMS},
               {"in 2^29", 1 << 16, 1 << 29},
               {"in 2^26", 1 << 20, USUAL_ITEMS},
               {"in 2^26", USUAL_ITEMS, USUAL_ITEMS}};
  for (int scans = 0; scans < 2; ++scans) {
    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); ++i) {
      point p = point_of(scans ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM,
                         cases[i].length);
      p.variant = cases[i].variant;
      p.capacity = cases[i].capacity;
      if (!list->wanted->n || list->wanted->n == p.call.n) add_point(list, p);
    }
  }
}

static void list_statistics(listing *list) {
  list_flat(list);
  list_axes(list);
  list_scans(list);
  list_lengths(list);
}

const suite suite_statistics = {
    "statistics", "dots, norms, moments, logsumexp, recurrences, and lengths on the device",
    list_statistics, measure_statistic, true};
