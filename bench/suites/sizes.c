// One type and operator, under every scheme, at every size.
#include "bench/harness/suite.h"
#include "bench/suites/measure_call.h"

static void list_sizes(listing *list) {
  const filter *wanted = list->wanted;
  const int type = chosen(wanted->type, GPU_F32);
  for (int primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
    const int op = chosen(wanted->op, primitive == GPU_ARG_REDUCE ? GPU_MAX : GPU_SUM);
    for (int how = 0; how < STYLE_COUNT; ++how) {
      if (how >= FRESH && wanted->style != how) continue;  // on request only
      const size_t largest = wanted->n ? wanted->n : (size_t)1 << (how == COLD ? 30 : 24);
      for (size_t n = wanted->n ? wanted->n : 1 << 10; n <= largest; n *= 2) {
        point p = point_of(primitive, type, type, op, n);
        p.style = (style)how;
        p.every_scheme = true;
        add_point(list, p);
        // Halfway to the next, and odd, so that nothing divides it.
        p.call.n = n * 181 / 128 | 1;
        if (p.call.n < largest && primitive != GPU_ARG_REDUCE) add_point(list, p);
      }
    }
  }
}

const suite suite_sizes = {
    "sizes", "every scheme, 2^10 to 2^30 items and between (f32 sum or max unless chosen)",
    list_sizes, measure_call, false};
