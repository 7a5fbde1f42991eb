// Calls that nobody chose: seeded random ones on random views, and a grid of the calls that convert
// their items to another type. The grid's sums and products of i64 convert nothing.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "bench/harness/suite.h"
#include "bench/suites/measure_view.h"

enum { SAMPLED_CALLS = 540, ORDERED_CALLS = 160, LEAST_ITEM_BITS = 22, MOST_ITEM_BITS = 26 };

typedef struct {
  gpu_primitive primitive;
  gpu_op op;
} job;

// A job that is here twice is drawn twice as often.
static const job jobs[] = {{GPU_REDUCE, GPU_SUM},          {GPU_REDUCE, GPU_SUM},
                           {GPU_REDUCE, GPU_PROD},         {GPU_REDUCE, GPU_MIN},
                           {GPU_REDUCE, GPU_MAX},          {GPU_REDUCE, GPU_XOR},
                           {GPU_REDUCE, GPU_ANY},          {GPU_REDUCE, GPU_COUNT_NONZERO},
                           {GPU_REDUCE, GPU_MEAN},         {GPU_REDUCE, GPU_VARIANCE},
                           {GPU_REDUCE, GPU_NORM},         {GPU_REDUCE, GPU_LOGSUMEXP},
                           {GPU_ARG_REDUCE, GPU_MIN},      {GPU_ARG_REDUCE, GPU_MAX},
                           {GPU_SCAN_INCLUSIVE, GPU_SUM},  {GPU_SCAN_INCLUSIVE, GPU_SUM},
                           {GPU_SCAN_INCLUSIVE, GPU_SUM},  {GPU_SCAN_INCLUSIVE, GPU_SUM},
                           {GPU_SCAN_INCLUSIVE, GPU_PROD}, {GPU_SCAN_INCLUSIVE, GPU_MIN},
                           {GPU_SCAN_INCLUSIVE, GPU_MAX},  {GPU_SCAN_INCLUSIVE, GPU_LOGSUMEXP}};

// Returns the output type of a call that does not keep its input's type.
static int converted_type(gpu_op op, int type) {
  const type_facts *in = &number_types[type];
  if (op == GPU_ANY) return GPU_U8;
  if (op == GPU_COUNT_NONZERO) return GPU_I64;
  if (in->precision) return in->bytes == 2 ? GPU_F32 : GPU_F64;
  return is_statistic(op) ? GPU_F32 : in->is_signed ? GPU_I64 : GPU_U64;
}

// Writes a list in brackets, and returns the end of the text.
static char *put_list(char *to, const int64_t *numbers, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) to += sprintf(to, "%c%" PRId64, i ? ',' : '[', numbers[i]);
  return to + sprintf(to, "]");
}

// The view's name is its shape, its strides, the offset of its first item and its axes.
// views_beside_pytorch.py makes the same view from that name.
static point point_on(job work, int in_type, int out_type, const sampled_view *view) {
  point p = point_of(work.primitive, in_type, out_type, work.op, count_places(view, ~0U));
  p.sampled = *view;
  int64_t axes[MOST_SAMPLED_DIMENSIONS];
  uint32_t count = 0;
  for (uint32_t d = 0; d < view->ndim; ++d) {
    if (view->axes >> d & 1) axes[count++] = d;
  }
  char *end = put_list(p.view_name, view->shape, view->ndim);
  end = put_list(end + sprintf(end, " strides "), view->strides, view->ndim);
  put_list(end + sprintf(end, " from %" PRId64 " axes ", view->first), axes, count);
  return p;
}

static void add_random_view(listing *list, uint64_t *seed, view_kind kind, job work, int in_type,
                            int out_type) {
  const double bits = LEAST_ITEM_BITS +
                      (double)random_below(seed, 1000) / 1000 * (MOST_ITEM_BITS - LEAST_ITEM_BITS);
  const sampled_view view =
      sample_view(seed, kind, (int64_t)exp2(bits), work.primitive == GPU_SCAN_INCLUSIVE);
  point p = point_on(work, in_type, out_type, &view);
  p.variant = view_kind_names[kind];
  if (!list->wanted->n || list->wanted->n == p.call.n) add_point(list, p);
}

// A quarter of the calls that could keep their input's type widen it.
static void list_views(listing *list) {
  uint64_t seed = list->wanted->seed;
  for (int listed = 0; listed < SAMPLED_CALLS;) {
    const job work = jobs[random_below(&seed, sizeof(jobs) / sizeof(jobs[0]))];
    const int type = (int)random_below(&seed, TYPE_COUNT);
    const int converted = converted_type(work.op, type);
    const bool may_keep = is_offered(work.primitive, type, type, work.op);
    const bool may_convert = is_offered(work.primitive, type, converted, work.op);
    if (!may_keep && !may_convert) continue;
    const int out_type =
        may_convert && (!may_keep || random_below(&seed, 4) == 0) ? converted : type;
    add_random_view(list, &seed, listed++ % (2 * REPEATING + 1) / 2, work, type, out_type);
  }
}

static void list_ordered_views(listing *list) {
  uint64_t seed = list->wanted->seed;
  for (int i = 0; i < ORDERED_CALLS; ++i)
    add_random_view(list, &seed, i % REPEATING, (job){GPU_REDUCE, GPU_SUM}, GPU_F32, GPU_F32);
}

static void list_conversions(listing *list) {
  static const job converting[] = {{GPU_REDUCE, GPU_SUM},
                                   {GPU_REDUCE, GPU_PROD},
                                   {GPU_REDUCE, GPU_MEAN},
                                   {GPU_REDUCE, GPU_VARIANCE},
                                   {GPU_REDUCE, GPU_LOGSUMEXP},
                                   {GPU_REDUCE, GPU_MAX_ABS},
                                   {GPU_SCAN_INCLUSIVE, GPU_SUM},
                                   {GPU_SCAN_INCLUSIVE, GPU_PROD},
                                   {GPU_SCAN_INCLUSIVE, GPU_LOGSUMEXP},
                                   {GPU_SCAN_INCLUSIVE, GPU_COUNT_NONZERO}};
  static const int types[] = {GPU_U8, GPU_I16, GPU_I32, GPU_I64, GPU_BF16, GPU_F32};
  static const sampled_view views[] = {{1, 1 << 0, {1 << 26}, {1}, 0},
                                       {2, 1 << 1, {8192, 8192}, {8192, 1}, 0},
                                       {2, 1 << 0, {8192, 8192}, {8192, 1}, 0}};
  static const char *const names[] = {"flat", "rows", "columns"};
  for (size_t i = 0; i < sizeof(converting) / sizeof(converting[0]); ++i) {
    for (size_t t = 0; t < sizeof(types) / sizeof(types[0]); ++t) {
      for (size_t v = 0; v < sizeof(views) / sizeof(views[0]); ++v) {
        point p = point_on(converting[i], types[t], converted_type(converting[i].op, types[t]),
                           &views[v]);
        p.variant = names[v];
        if (!list->wanted->n || list->wanted->n == p.call.n) add_point(list, p);
      }
    }
  }
}

const suite suite_views = {"views", "random calls on random views; --seed draws others", list_views,
                           measure_view, true};
const suite suite_ordered_views = {"ordered_views",
                                   "your own sum on random views, with its operands in order",
                                   list_ordered_views, measure_ordered_view, true};
const suite suite_conversions = {"conversions", "calls that widen, and means of integers",
                                 list_conversions, measure_view, true};
