#include "bench/tune.h"

#include <cuda_runtime_api.h>

#include "bench/harness/fail.h"
#include "bench/harness/output.h"
#include "bench/ranking.h"
#include "bench/suites/measure_call.h"

// Shorter calls take one block and no scheme. Longer ones outlast the host's work and empty the L2
// themselves, so that one style speaks for all.
enum { SHORTEST = 1 << 16, LONGEST_IN_EVERY_STYLE = 1 << 24, SIZES = 13 };

static const segment_shape rows = {"1024", EQUAL, 1024};

static const struct {
  const char *name;
  gpu_primitive primitive;
  gpu_op op;
  const segment_shape *shape;
} kinds[] = {{"reduce", GPU_REDUCE, GPU_SUM, NULL},
             {"arg_reduce", GPU_ARG_REDUCE, GPU_MAX, NULL},
             {"scan", GPU_SCAN_INCLUSIVE, GPU_SUM, NULL},
             {"segments", GPU_REDUCE, GPU_SUM, &rows}};

// Returns the number of sizes that the device had the memory for.
static int measure_sizes(point at, bool is_only_style, standing *sizes) {
  for (int i = 0; i < SIZES; ++i) {
    result measured;
    at.call.n = (size_t)SHORTEST << i;
    if (at.call.n > LONGEST_IN_EVERY_STYLE && at.style != COLD && !is_only_style) break;
    if (!measure_call(&at, &measured)) return i;
    print_point(NULL, &at, &measured);
    sizes[i].bytes = at.call.n * number_types[at.call.in_type].bytes;
    add_times(&sizes[i], measured.of + 1, (int)shim_built_schemes(NULL, 0));
  }
  return SIZES;
}

void tune(const filter *wanted, FILE *table) {
  struct cudaDeviceProp device;
  int ordinal = 0;
  check_cuda(cudaGetDevice(&ordinal));
  check_cuda(cudaGetDeviceProperties(&device, ordinal));
  (void)fprintf(table,
                "# GPU_SCHEME_AUTO, as `./run bench --tune` measured it on %s.\n"
                "# call     from bytes  schemes, fastest first\n",
                device.name);
  const style usual[] = {COLD, LOOP, GRAPH};
  const bool is_only_style = wanted->style != ANY;
  for (size_t k = 0; k < sizeof(kinds) / sizeof(kinds[0]); ++k) {
    standing sizes[SIZES] = {0};
    int count = SIZES;
    point at = point_of(kinds[k].primitive, GPU_F32, GPU_F32, kinds[k].op, 0);
    at.suite = "tune";
    at.shape = kinds[k].shape;
    at.every_scheme = true;
    for (size_t i = 0; i < (is_only_style ? 1 : sizeof(usual) / sizeof(usual[0])); ++i) {
      at.style = is_only_style ? (style)wanted->style : usual[i];
      const int measured = measure_sizes(at, is_only_style, sizes);
      if (measured < count) count = measured;
    }
    write_rows(table, kinds[k].name, sizes, count);
  }
}
