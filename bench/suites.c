// The points that each suite measures.
#include <string.h>

#include "bench/bench.h"

const char *const style_names[STYLE_COUNT] = {"cold", "loop", "host", "graph", "graph20", "busy"};
const char *const primitive_names[PRIMITIVE_COUNT] = {"reduce", "arg_reduce", "scan"};

typedef struct {
  const filter *wanted;
  const char *suite;
  point *points;
  size_t count;
} listing;

static bool passes(int wanted, int value) { return wanted == ANY || wanted == value; }
static int chosen(int wanted, int usual) { return wanted == ANY ? usual : wanted; }

static point point_of(int primitive, int in_type, int out_type, int op, size_t n) {
  return (point){.variant = "",
                 .call = {.size = sizeof(gpu_call),
                          .primitive = (gpu_primitive)primitive,
                          .in_type = (gpu_type)in_type,
                          .out_type = (gpu_type)out_type,
                          .op = (gpu_op)op,
                          .n = n}};
}

static void add(listing *list, point p) {
  const filter *wanted = list->wanted;
  const gpu_call *call = &p.call;
  if (!is_offered(call->in_type, call->out_type, call->op)) return;
  if (call->primitive == GPU_ARG_REDUCE && call->op != GPU_MIN && call->op != GPU_MAX) return;
  if (p.style == HOST_RESULT && call->primitive != GPU_REDUCE) return;
  if (!passes(wanted->primitive, listed_primitive(call)) ||
      !passes(wanted->type, (int)call->in_type) || !passes(wanted->op, (int)call->op) ||
      !passes(wanted->style, (int)p.style)) {
    return;
  }
  p.suite = list->suite;
  if (list->points) list->points[list->count] = p;
  ++list->count;
}

// One type and operator, under every scheme, from 2^10 to 2^30 items.
static void list_sizes(listing *list) {
  const filter *wanted = list->wanted;
  const int type = chosen(wanted->type, GPU_F32);
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
    const int op = chosen(wanted->op, primitive == GPU_ARG_REDUCE ? GPU_MAX : GPU_SUM);
    for (int how = 0; how < STYLE_COUNT; ++how) {
      if (how == BUSY && wanted->style != how) continue;  // on request only
      const size_t largest = wanted->n ? wanted->n : (size_t)1 << (how == COLD ? 30 : 24);
      for (size_t n = wanted->n ? wanted->n : 1 << 10; n <= largest; n *= 2) {
        point p = point_of(primitive, type, type, op, n);
        p.style = (style)how;
        p.every_scheme = true;
        add(list, p);
      }
    }
  }
}

static void add_variants(listing *list, point p) {
  add(list, p);
  if (p.call.op != GPU_SUM || p.call.in_type != p.call.out_type) return;
  const bool is_f32 = p.call.in_type == GPU_F32;
  point misaligned = p;
  point skipping = p;
  point reversed = p;
  misaligned.variant = "misaligned";
  misaligned.misalignment = 1;
  add(list, misaligned);
  skipping.variant = "skip-nan";
  skipping.flags = GPU_SKIP_NAN;
  if (is_f32) add(list, skipping);
  if (!is_scan(&p.call)) return;
  reversed.variant = "reversed";
  reversed.flags = GPU_REVERSE;
  add(list, reversed);
  p.variant = "exclusive";
  p.call.primitive = GPU_SCAN_EXCLUSIVE;
  if (is_f32) add(list, p);
}

// Every type and operator, on 1 GiB of input.
static void list_types(listing *list) {
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
    for (int in = 0; in < TYPE_COUNT; ++in) {
      const size_t n =
          list->wanted->n ? list->wanted->n : ((size_t)1 << 30) / number_types[in].bytes;
      for (int out = 0; out < TYPE_COUNT; ++out) {
        for (int op = 0; op < OP_COUNT; ++op)
          add_variants(list, point_of(primitive, in, out, op, n));
      }
    }
  }
}

static void list_segments(listing *list) {
  static const segment_shape shapes[] = {{"1", EQUAL, 1},
                                         {"3", EQUAL, 3},
                                         {"4", EQUAL, 4},
                                         {"32", EQUAL, 32},
                                         {"100", EQUAL, 100},
                                         {"256", EQUAL, 256},
                                         {"4096", EQUAL, 4096},
                                         {"8192", EQUAL, 8192},
                                         {"1Mi", EQUAL, 1 << 20},
                                         {"16Mi", EQUAL, 1 << 24},
                                         {"power-law", POWER_LAW, 0},
                                         {"90%-empty", MOSTLY_EMPTY, 16},
                                         {"half-array", HALF_ARRAY, 1024}};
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
      if (p.call.n > 0) add(list, p);
    }
  }
}

static void list_exact(listing *list) {
  static const struct {
    const char *variant;
    gpu_type type;
    int spread;
  } data[] = {{"ordinary", GPU_F32, 8},
              {"all-exponents", GPU_F32, 254},
              {"ordinary", GPU_F64, 8},
              {"20-decades", GPU_F64, 67},
              {"all-exponents", GPU_F64, 2046}};
  for (size_t i = 0; i < sizeof(data) / sizeof(data[0]); ++i) {
    for (size_t bytes = 4 << 20; bytes <= 1 << 30; bytes *= 16) {
      const size_t n = list->wanted->n ? list->wanted->n : bytes / number_types[data[i].type].bytes;
      point p = point_of(GPU_REDUCE, data[i].type, data[i].type, GPU_SUM, n);
      p.variant = data[i].variant;
      p.flags = GPU_EXACT;
      p.every_scheme = true;
      p.exponent_spread = data[i].spread;
      add(list, p);
      if (list->wanted->n) break;
    }
  }
}

static void list_in_kernel(listing *list) {
  static const char *const variants[] = {
      [BARRIER] = "barrier", [ALL_REDUCE] = "all-reduce", [FUSED_DOT] = "fused-dot"};
  for (in_kernel_job job = BARRIER; job <= FUSED_DOT; ++job) {
    point p = point_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM,
                       job != FUSED_DOT  ? 1
                       : list->wanted->n ? list->wanted->n
                                         : 1 << 28);
    p.variant = variants[job];
    p.job = job;
    add(list, p);
  }
}

static void list_other(listing *list) {
  static const char *const variants[] = {[EXACT_ADD] = "exact_add",
                                         [EXACT_MERGE] = "exact_merge",
                                         [EXACT_ROUND] = "exact_round",
                                         [CHECK_SEGMENTS] = "check_segments"};
  for (side_call side = EXACT_ADD; side <= CHECK_SEGMENTS; ++side) {
    const gpu_type type = side == CHECK_SEGMENTS ? GPU_I32 : GPU_F32;
    const size_t n = list->wanted->n ? list->wanted->n : 1 << 26;
    point p = point_of(GPU_REDUCE, type, type, GPU_SUM,
                       side == EXACT_MERGE || side == EXACT_ROUND ? 1 : n);
    p.variant = variants[side];
    p.side = side;
    add(list, p);
  }
}

static const struct {
  const char *name;
  void (*list)(listing *list);
} suites[] = {{"sizes", list_sizes}, {"types", list_types},         {"segments", list_segments},
              {"exact", list_exact}, {"in_kernel", list_in_kernel}, {"other", list_other}};

enum { SUITE_COUNT = sizeof(suites) / sizeof(suites[0]) };

bool is_suite(const char *name) {
  for (int i = 0; i < SUITE_COUNT; ++i) {
    if (strcmp(name, suites[i].name) == 0) return true;
  }
  return false;
}

size_t list_points(const filter *wanted, point *points) {
  listing list = {.wanted = wanted, .points = points};
  for (int i = 0; i < SUITE_COUNT; ++i) {
    list.suite = suites[i].name;
    if (!wanted->suite || strcmp(wanted->suite, list.suite) == 0) suites[i].list(&list);
  }
  return list.count;
}
