// Steps of database and solver programs, which read narrow columns by index, compute their keys or
// gather. peers/cub_programs.h says what each does.
#include "bench/suites/jobs/programs.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/matching.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"
#include "bench/peers/sparse_product.h"

enum { ENTRIES_IN_ROW = 23, WANTED_BYTE = 7 };

#define COMPILED_SUM(item, state, load)                                 \
  "typedef " #item " item; typedef " #state                             \
  " state, result;"                                                     \
  "typedef struct { const void *in, *second, *keys; int cut; } params;" \
  "state identity(void) { return 0; }"                                  \
  "state load(item x, int64_t i, const params *p) { return " #load      \
  "; }"                                                                 \
  "state combine(state a, state b) { return a + b; }"                   \
  "result finish(state s, const params *p) { return s; }"

typedef struct {
  const void *in, *second, *keys;
  int cut;
} params;

// clang-format off
static const char count_source[] = COMPILED_SUM(char, int, ((const uint8_t *)p->in)[i] == p->cut);
static const char weigh_source[] = COMPILED_SUM(int16_t, int64_t, x * ((const uint8_t *)p->second)[i]);
static const char product_source[] = COMPILED_SUM(float, float,
    x * ((const float *)p->second)[((const int *)p->keys)[i]]);
// clang-format on

static const struct {
  const char *variant;
  gpu_type in_type, out_type;
  double read, written;  // are the bytes for each item
  const char *source;    // NULL: no compiled operator does the job
} programs[PROGRAMS] = {
    [COUNT_BYTE] = {"count-byte", GPU_U8, GPU_I32, 1, 0, count_source},
    [RANK_BYTE] = {"rank-byte", GPU_U8, GPU_I32, 1, 4, count_source},
    [WEIGH_SHORTS] = {"weigh-shorts", GPU_I16, GPU_I64, 3, 0, weigh_source},
    [FILTER_BY_BYTES] = {"filter-by-bytes", GPU_I32, GPU_I32, 6, 1, NULL},
    [FILTER_BY_SHORTS] = {"filter-by-shorts", GPU_I32, GPU_I32, 8, 1, NULL},
    [MASK_INDICES] = {"mask-indices", GPU_U8, GPU_I32, 1, 2, NULL},
    [SUM_BY_PAIR] = {"sum-by-pair", GPU_F32, GPU_F32, 12, 12 * 0.34, NULL},
    [SPARSE_PRODUCT] = {"sparse-product", GPU_F32, GPU_F32, 8 + 8.0 / ENTRIES_IN_ROW,
                        4.0 / ENTRIES_IN_ROW, product_source},
};

// Fills the call's three arrays, each of n words, and sizes its outputs. No order of adding rounds
// the floats, and none is -0.
static bool set_up(matching *job, void *in, void *second, void *keys) {
  peer_call *call = &job->call;
  const size_t n = (size_t)call->n;
  const int rows = (call->n + ENTRIES_IN_ROW - 1) / ENTRIES_IN_ROW;
  fill_random(in, GPU_U32, GPU_SUM, n, false);
  fill_random(second, GPU_U32, GPU_SUM, n, true);
  fill_random(keys, GPU_U16, GPU_SUM, n, false);
  switch (call->job) {
    case COUNT_BYTE:
    case RANK_BYTE:
      call->cut = WANTED_BYTE;
      job->out_bytes = sizeof(int32_t) * (call->job == RANK_BYTE ? n : 1);
      return true;
    case WEIGH_SHORTS: job->out_bytes = sizeof(int64_t); return true;
    case FILTER_BY_BYTES:
    case FILTER_BY_SHORTS:
      fill_random(keys, call->job == FILTER_BY_BYTES ? GPU_U8 : GPU_U16, GPU_SUM, n, false);
      call->cut = call->job == FILTER_BY_BYTES ? 1 << 7 : 1 << 15;
      job->out_bytes = n * sizeof(int32_t);
      return true;
    case MASK_INDICES:
      fill_flags(keys, GPU_U8, n, 0.5);
      job->index_bytes = n * sizeof(int32_t);
      return true;
    default: break;
  }
  call->segments = rows;
  call->offsets = equal_offsets(rows, ENTRIES_IN_ROW);
  if (!call->offsets) return false;
  fill_flags(in, GPU_F32, n, 0.75);
  if (call->job == SUM_BY_PAIR) {
    fill_keys(keys, n, call->offsets, rows);
    fill_flags(second, GPU_I32, n, 0.2);
    job->out_bytes = n * sizeof(float);
    job->key_bytes = 2 * n * sizeof(int32_t);
  } else {
    fill_below(keys, n, rows);
    fill_flags(second, GPU_F32, rows, 0.5);
    job->out_bytes = rows * sizeof(float);
  }
  return true;
}

static void queue_ours(void *call, cudaStream_t stream) {
  if (run_program(call, stream) != GPU_OK) die("%s", shim_last_error());
}

// The operators are kept, so that each compiles once.
static gpu_op compiled(int job) {
  static gpu_op ops[PROGRAMS];
  if (!ops[job] && gpu_op_compile(programs[job].source, &ops[job]) != GPU_OK)
    die("%s", gpu_last_error());
  return ops[job];
}

static bool measure_program(const point *at, result *measured) {
  const size_t n = at->call.n;
  const size_t read = (size_t)(programs[at->job].read * (double)n);
  reuse_point_memory();
  char *in = point_memory(3 * (n + 64) * sizeof(int32_t));
  char *second = in + (n + 63) / 64 * 256;
  char *keys = second + (second - in);
  matching job = {.call = {.job = at->job, .n = (int)n, .in = in, .second = second, .keys = keys}};
  contest c = {.at = at,
               .moved_bytes = read + (size_t)(programs[at->job].written * (double)n),
               .yardstick = {point_memory(read), in, read}};
  if (!in || !c.yardstick.to || !set_up(&job, in, second, keys) || !give_outputs(&job))
    return false;
  enter(&c, "default", (task){queue_ours, &job.call});
  if (!enter_peer(&c, "cub", cub_program, &job.call)) return false;
  if (at->job == SPARSE_PRODUCT && !enter_peer(&c, "cusparse", cusparse_product, &job.call))
    return false;

  const params given = {in, second, keys, job.call.cut};
  const gpu_segments rows = {(size_t)job.call.segments, job.call.offsets, GPU_I32};
  if (programs[at->job].source) {
    shim_call call = shim_call_of(at->call.primitive, GPU_CUSTOM, GPU_CUSTOM, compiled(at->job), n);
    call.in = programs[at->job].source == count_source ? NULL : in;
    call.out = job.call.out;
    call.shape.segments = at->job == SPARSE_PRODUCT ? &rows : NULL;
    call.options.params = &given;
    call.options.params_bytes = sizeof(given);
    enter_ours(&c, "compiled_op", &call);
  }
  hold_matching_contest(&c, &job, &c.contenders[1], measured);
  return true;
}

static void list_programs(listing *list) {
  static const size_t lengths[] = {4099, 100003, 1000003, 5000011, 23000009, 60000011, 268000001};
  const size_t wanted = list->wanted->n;
  for (int job = 0; job < PROGRAMS; ++job) {
    for (size_t i = 0; i < (wanted ? 1 : sizeof(lengths) / sizeof(lengths[0])); ++i) {
      size_t n = wanted ?: lengths[i];
      if (job == SPARSE_PRODUCT) n = (n + ENTRIES_IN_ROW - 1) / ENTRIES_IN_ROW * ENTRIES_IN_ROW;
      point p = point_of(job == RANK_BYTE ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, programs[job].in_type,
                         programs[job].out_type, GPU_SUM, n);
      p.variant = programs[job].variant;
      p.job = job;
      if (wanted || programs[job].read * (double)n < 1e9) add_point(list, p);
    }
  }
}

const suite suite_programs = {"programs",
                              "narrow columns by index, computed keys, and a sparse product",
                              list_programs, measure_program, true};
