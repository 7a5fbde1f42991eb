// Every type and operator, on 1 GiB of input and on two short lengths.
#include "bench/harness/suite.h"
#include "bench/suites/measure_call.h"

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

static void list_length(listing *list, int primitive, int in, size_t n) {
  for (int out = 0; out < TYPE_COUNT; ++out) {
    for (int op = 0; op < OP_COUNT; ++op) add_variants(list, point_of(primitive, in, out, op, n));
  }
}

static void list_types(listing *list) {
  const size_t wanted = list->wanted->n;
  const size_t lengths[] = {wanted, 1 << 16, 1 << 20};  // 0 stands for 1 GiB
  for (int length = 0; length < (wanted ? 1 : 3); ++length) {
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; ++primitive) {
      for (int in = 0; in < TYPE_COUNT; ++in) {
        const size_t n = lengths[length];
        list_length(list, primitive, in, n ? n : ((size_t)1 << 30) / number_types[in].bytes);
      }
    }
  }
}

const suite suite_types = {"types", "every type and operator (1 GiB, 2^16 and 2^20 unless chosen)",
                           list_types, measure_call, false};
