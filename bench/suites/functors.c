// The CUDA header's load and store functors, beside CUB with its iterators.
#include "bench/suites/jobs/functors.h"
#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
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

// Every contender writes to the outputs of `call`.
typedef struct {
  peer_call call, right;
  size_t count;  // of outputs
} functor_run;

static void queue_ours(void *call, cudaStream_t stream) {
  if (run_functor_job(call, stream) != GPU_OK) die("%s", shim_last_error());
}

static bool give_outputs(peer_call *call, size_t count) {
  call->out = point_memory(count * sizeof(float));
  call->out_index = point_memory(count * jobs[call->job].index_bytes);
  return call->out && call->out_index;
}

static bool is_right(void *state, contender *c) {
  const functor_run *run = state;
  const size_t index_bytes = run->count * jobs[run->call.job].index_bytes;
  check_cuda(cudaMemset(run->call.out, 0xab, run->count * sizeof(float)));
  check_cuda(cudaMemset(run->call.out_index, 0xab, index_bytes));
  run_once(c);
  return count_differences(run->call.out, run->right.out, sizeof(float), run->count, false) == 0 &&
         count_differences(run->call.out_index, run->right.out_index, 1, index_bytes, false) == 0;
}

static bool measure_functors(const point *at, result *measured) {
  const size_t n = at->call.n;
  reuse_point_memory();
  float *a = point_memory(n * sizeof(float));
  float *b = point_memory(n * sizeof(float));
  functor_run run = {.call = {.job = at->job, .n = (int)n, .in = a, .second = b},
                     .count = output_count_of(&at->call)};
  contest c = {.at = at,
               .moved_bytes = jobs[at->job].inputs * n * sizeof(float) +
                              run.count * (sizeof(float) + jobs[at->job].index_bytes),
               .yardstick = {point_memory(n * sizeof(float)), a, n * sizeof(float)},
               .is_right = is_right,
               .job = &run};
  if (!a || !b || !c.yardstick.to || !give_outputs(&run.call, run.count)) return false;
  enter(&c, "default", (task){queue_ours, &run.call});
  if (!enter_peer(&c, "cub", cub_zipped, &run.call) ||
      !enter_peer(&c, "cub_counted", cub_counted, &run.call))
    return false;
  run.right = c.contenders[1].peer;
  if (!give_outputs(&run.right, run.count)) return false;

  // The products are signs times small multiples of a sixteenth, which no order of adding rounds.
  fill_random(a, GPU_F32, at->call.op == GPU_MAX ? GPU_MAX : GPU_PROD, n, false);
  fill_random(b, GPU_F32, GPU_SUM, n, true);
  check_cuda(cub_zipped(&run.right));
  hold_contest(&c, measured);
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
