// The CUDA header's load and store functors, beside CUB with its iterators.
#include "bench/suites/jobs/functors.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/matching.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"

static const struct {
  const char *variant;
  gpu_primitive primitive;
  gpu_op op;
  size_t inputs, index_bytes;
} jobs[FUNCTOR_JOBS] = {
    [DOT] = {"dot", GPU_REDUCE, GPU_SUM, 2, 0},
    [RECURRENCE] = {"recurrence", GPU_SCAN_INCLUSIVE, GPU_SUM, 2, 0},
    [RUNNING_MAX_I32] = {"i32-indices", GPU_SCAN_INCLUSIVE, GPU_MAX, 1, sizeof(int32_t)},
    [RUNNING_MAX_I64] = {"i64-indices", GPU_SCAN_INCLUSIVE, GPU_MAX, 1, sizeof(int64_t)},
};

static void queue_ours(void *call, cudaStream_t stream) {
  if (run_functor_job(call, stream) != GPU_OK) die("%s", shim_last_error());
}

static bool measure_functors(const point *at, result *measured) {
  const size_t n = at->call.n;
  const size_t outputs = output_count_of(&at->call);
  reuse_point_memory();
  float *a = point_memory(n * sizeof(float));
  float *b = point_memory(n * sizeof(float));
  matching job = {.call = {.job = at->job, .n = (int)n, .in = a, .second = b},
                  .out_bytes = outputs * sizeof(float),
                  .index_bytes = outputs * jobs[at->job].index_bytes};
  contest c = {
      .at = at,
      .moved_bytes = jobs[at->job].inputs * n * sizeof(float) + job.out_bytes + job.index_bytes,
      .yardstick = {point_memory(n * sizeof(float)), a, n * sizeof(float)}};
  if (!a || !b || !c.yardstick.to || !give_outputs(&job)) return false;
  enter(&c, "default", (task){queue_ours, &job.call});
  if (!enter_peer(&c, "cub", cub_zipped, &job.call) ||
      !enter_peer(&c, "cub_counted", cub_counted, &job.call))
    return false;

  // The products are signs times small multiples of a sixteenth, which no order of adding rounds.
  fill_random(a, GPU_F32, at->call.op == GPU_MAX ? GPU_MAX : GPU_PROD, n, false);
  fill_random(b, GPU_F32, GPU_SUM, n, true);
  hold_matching_contest(&c, &job, &c.contenders[1], measured);
  return true;
}

static void list_functors(listing *list) {
  const size_t wanted = list->wanted->n;
  for (int job = 0; job < FUNCTOR_JOBS; ++job) {
    for (size_t n = wanted ? wanted : 1 << 14; n <= (wanted ? wanted : 1 << 28); n *= 4) {
      point p = point_of(jobs[job].primitive, GPU_F32, GPU_F32, jobs[job].op, n);
      p.variant = jobs[job].variant;
      p.job = job;
      add_point(list, p);
    }
  }
}

const suite suite_functors = {"functors",
                              "the CUDA header's dot product, recurrence and running maximum",
                              list_functors, measure_functors, false};
