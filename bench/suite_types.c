// Every type and operator, on 1 GiB of input.
#include "bench/measure.h"
#include "bench/suite.h"

static void add_variants(listing *list, point p) {
  add_point(list, p);
  if (p.call.op != GPU_SUM || p.call.in_type != p.call.out_type) return;
  const bool is_f32 = p.call.in_type == GPU_F32;
  point misaligned = p;
  point skipping = p;
  point reversed = p;
  misaligned.variant = "misaligned";
  misaligned.misalignment = 1;
  add_point(list, misaligned);
  skipping.variant = "skip-nan";
  skipping.flags = GPU_SKIP_NAN;
  if (is_f32) add_point(list, skipping);
  if (!is_scan(&p.call)) return;
  reversed.variant = "reversed";
  reversed.flags = GPU_REVERSE;
  add_point(list, reversed);
  p.variant = "exclusive";
  p.call.primitive = GPU_SCAN_EXCLUSIVE;
  if (is_f32) add_point(list, p);
}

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

const suite suite_types = {"types", "every type and operator (1 GiB unless chosen)", list_types,
                           measure_call};
