// Exact sums, of data that spans few exponents or many.
#include "bench/harness/suite.h"
#include "bench/suites/measure_call.h"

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
      add_point(list, p);
      if (list->wanted->n) break;
    }
  }
}

const suite suite_exact = {"exact", "GPU_EXACT beside the plain sum", list_exact, measure_call,
                           false};
