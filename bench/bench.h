// The benchmark's parts: suites.c lists points, contenders.c says who takes part in one,
// measure.c checks and times them, timing.c is the stopwatch, and output.c prints.
#ifndef BENCH_BENCH_H_
#define BENCH_BENCH_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdio.h>

#include "bench/in_kernel.h"
#include "bench/kernels.h"
#include "tests/support/numbers.h"
#include "tests/support/shim.h"

// How the call is made and timed; docs/performance.md has the methods.
typedef enum { COLD, LOOP, HOST_RESULT, GRAPH, GRAPH_OF_20, BUSY, STYLE_COUNT } style;

static inline bool is_replayed(style how) { return how == GRAPH || how == GRAPH_OF_20; }
static inline int calls_in_task(style how) { return how == GRAPH_OF_20 ? 20 : 1; }

// A short scan's replay takes 4% more or less with the address of its scratch, so each sample is of
// another capture.
enum { PLACEMENTS = 21 };

enum { PRIMITIVE_COUNT = GPU_SCAN_INCLUSIVE + 1, MAX_CONTENDERS = 12, ANY = -1 };

extern const char *const style_names[STYLE_COUNT];
extern const char *const primitive_names[PRIMITIVE_COUNT];

// Both scans go by one name.
static inline int listed_primitive(const gpu_call *call) {
  return is_scan(call) ? GPU_SCAN_INCLUSIVE : (int)call->primitive;
}

typedef enum { NO_SIDE_CALL, EXACT_ADD, EXACT_MERGE, EXACT_ROUND, CHECK_SEGMENTS } side_call;

typedef struct {
  const char *name;
  enum { EQUAL, POWER_LAW, MOSTLY_EMPTY, HALF_ARRAY } kind;
  size_t length;
} segment_shape;

// From the command line. ANY, 0 and NULL leave the choice to the suite.
typedef struct {
  const char *suite;
  int primitive, type, op, style;
  size_t n;
} filter;

typedef struct {
  const char *suite;
  const char *variant;  // "" for the ordinary case
  gpu_call call;
  uint32_t flags;
  size_t misalignment;  // in elements, of input and output
  style style;
  const segment_shape *shape;  // NULL: a flat call
  bool as_rows;                // without offsets
  in_kernel_job job;           // for the suite of that name
  side_call side;              // for the suite "other"
  int exponent_spread;         // of the data of an exact sum, in bits
  bool every_scheme;
} point;

typedef struct {
  const char *name;
  double microseconds;  // the median, or for graphs a trimmed mean
  double noise;         // the interquartile range over that
} timing;

typedef struct {
  size_t bytes;  // that must move
  double floor;  // microseconds to move them at the rate of a memcpy of the input
  int count;
  timing of[MAX_CONTENDERS];  // the default scheme is first
} result;

// Returns how many points pass the filter, and writes them unless `points` is NULL.
size_t list_points(const filter *wanted, point *points);
bool is_suite(const char *name);

// Returns false if the device lacks the memory. A wrong result of ours ends the program.
bool measure(const point *at, result *measured);

bool measure_in_kernel(const point *at, result *measured);
bool measure_side_call(const point *at, result *measured);

typedef struct {
  void (*queue)(void *state, cudaStream_t stream);
  void *state;
} task;

// The task as the style runs it, which may be as graphs, up to PLACEMENTS. Release it when done.
task in_style(style how, task direct, int captures);
void release_task(style how, task styled);

// Times styled tasks in turns, so that drift touches them alike. A time is that of one call.
void time_tasks(style how, const task *tasks, int count, timing *timings);

void print_machine(FILE *json);
void print_point(FILE *json, const point *at, const result *measured);
void print_end(FILE *json);
void print_advice(const result *measured);

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);
void check_cuda(cudaError_t error);

#endif  // BENCH_BENCH_H_
