#include "bench/harness/suite.h"

static bool passes(int wanted, int value) { return wanted == ANY || wanted == value; }

void add_point(listing *list, point p) {
  const filter *wanted = list->wanted;
  const gpu_call *call = &p.call;
  if (!is_offered(call->primitive, call->in_type, call->out_type, call->op)) return;
  if (!list->of->has_statistics && !is_basic(call->in_type, call->out_type, call->op)) return;
  if (p.style == HOST_RESULT && call->primitive != GPU_REDUCE) return;
  if (!passes(wanted->primitive, listed_primitive(call)) ||
      !passes(wanted->type, (int)call->in_type) || !passes(wanted->op, (int)call->op) ||
      !passes(wanted->style, (int)p.style)) {
    return;
  }
  p.suite = list->of->name;
  p.measure = list->of->measure;
  if (list->points) list->points[list->count] = p;
  ++list->count;
}
