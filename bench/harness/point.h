// A point is one line of the benchmark. A suite lists its points, and names the function that
// measures each of them in a contest (contest.h).
#ifndef BENCH_HARNESS_POINT_H_
#define BENCH_HARNESS_POINT_H_

#include <stdbool.h>

#include "bench/harness/plain_axes.h"
#include "bench/harness/result.h"
#include "tests/support/reference/operators.h"
#include "tests/support/shim.h"
#include "tests/support/views/sampled_view.h"

// How the call is made and timed; docs/performance.md has the methods.
typedef enum {
  COLD,
  LOOP,
  HOST_RESULT,
  GRAPH,
  GRAPH_OF_20,
  FRESH,
  BUSY,
  HALF_FULL,
  FULL,
  STYLE_COUNT
} style;

static inline bool has_neighbour(style how) { return how >= BUSY; }
static inline bool is_replayed(style how) { return how >= GRAPH && how <= FRESH; }
static inline int calls_in_task(style how) {
  return how == GRAPH_OF_20 ? 20 : how == FRESH ? 4 : 1;
}

enum { PRIMITIVE_COUNT = GPU_SCAN_INCLUSIVE + 1 };

extern const char *const style_names[STYLE_COUNT];
extern const char *const primitive_names[PRIMITIVE_COUNT];

// Both scans go by one name.
static inline int listed_primitive(const gpu_call *call) {
  return is_scan(call) ? GPU_SCAN_INCLUSIVE : (int)call->primitive;
}

typedef struct {
  const char *name;
  enum { EQUAL, POWER_LAW, MOSTLY_EMPTY, HALF_ARRAY, ONE_GIANT, EMPTY_FIRST } kind;
  size_t length;
} segment_shape;

typedef struct point {
  const char *suite;
  const char *variant;  // "" for the ordinary case
  gpu_call call;
  uint32_t flags;
  size_t misalignment;  // in elements, of input and output
  style style;
  const segment_shape *shape;  // NULL: a flat call
  bool as_rows;                // without offsets
  dense_view view;             // of the suites along axes
  sampled_view sampled;        // of the suites on any view
  char view_name[160];
  bool as_offsets;      // the view's rows are given as segments
  size_t capacity;      // unless 0, n is a length on the device
  int job;              // the suite's own
  int item_bytes;       // of a selection, or by key
  double density;       // the share of those items that pass, or that start a run
  int exponent_spread;  // of the data of an exact sum, in bits
  bool every_scheme;
  // Returns false if the device lacks the memory. A wrong result of ours ends the program.
  bool (*measure)(const struct point *at, result *measured);
} point;

static inline bool has_view(const point *at) { return at->view.length > 0; }

static inline const char *shape_name(const point *at) {
  return at->shape ? at->shape->name : at->view_name;
}

point point_of(int primitive, int in_type, int out_type, int op, size_t n);

#endif  // BENCH_HARNESS_POINT_H_
