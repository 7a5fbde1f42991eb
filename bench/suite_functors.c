// The CUDA header's load and store functors, beside CUB with its iterators.
#include "bench/fail.h"
#include "bench/functors.h"
#include "bench/kernels.h"
#include "bench/suite.h"
#include "bench/workload.h"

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
  if (!queue_functors(call, stream)) die("%s", shim_last_error());
}

static void queue_zipped(void *call, cudaStream_t stream) {
  check_cuda(baseline_zipped(call, stream));
}

static void queue_counted(void *call, cudaStream_t stream) {
  check_cuda(baseline_counted(call, stream));
}

static bool give_outputs(functor_call *call, size_t count) {
  call->out = workload_memory(count * sizeof(float));
  call->out_indices = workload_memory(count * jobs[call->job].index_bytes);
  return call->out && call->out_indices;
}

static bool give_scratch(task peer) {
  functor_call *call = peer.state;
  peer.queue(call, NULL);
  call->scratch = workload_memory(call->scratch_bytes);
  return call->scratch;
}

static void check(task contender, const char *name, const functor_call *expected, size_t count) {
  const functor_call *call = contender.state;
  const size_t index_bytes = jobs[call->job].index_bytes;
  check_cuda(cudaMemset(call->out, 0xab, count * sizeof(float)));
  check_cuda(cudaMemset(call->out_indices, 0xab, count * index_bytes));
  contender.queue(contender.state, NULL);
  if (count_differences(call->out, expected->out, sizeof(float), count, false) +
      count_differences(call->out_indices, expected->out_indices, index_bytes,
                        index_bytes ? count : 0, false))
    die("%s and CUB disagree on the %s", name, jobs[call->job].variant);
}

static bool measure_functors(const point *at, result *measured) {
  const size_t n = at->call.n;
  const size_t outputs = output_count_of(&at->call);
  reuse_workload_memory();
  float *a = workload_memory(n * sizeof(float));
  float *b = workload_memory(n * sizeof(float));
  copy yardstick = {workload_memory(n * sizeof(float)), a, n * sizeof(float)};
  functor_call ours = {.job = at->job, .n = (int)n, .a = a, .b = b};
  if (!a || !b || !yardstick.to || !give_outputs(&ours, outputs)) return false;
  functor_call zipped = ours;
  functor_call counted = ours;
  const task tasks[] = {{queue_ours, &ours},
                        {queue_zipped, &zipped},
                        {queue_counted, &counted},
                        {queue_copy, &yardstick}};
  if (!give_scratch(tasks[1]) || !give_scratch(tasks[2])) return false;
  functor_call expected = zipped;
  if (!give_outputs(&expected, outputs)) return false;

  // Signs times small multiples of a sixteenth, which need no rounding in any order.
  fill_random(a, GPU_F32, at->call.op == GPU_MAX ? GPU_MAX : GPU_PROD, n, false);
  fill_random(b, GPU_F32, GPU_SUM, n, true);
  *measured = (result){
      .bytes = jobs[at->job].inputs * yardstick.bytes +
               outputs * (sizeof(float) + jobs[at->job].index_bytes),
      .count = 4,
      .of = {{.name = "default"}, {.name = "cub"}, {.name = "cub_counted"}, {.name = "memcpy"}}};
  queue_zipped(&expected, NULL);
  for (int i = 0; i < 3; ++i) check(tasks[i], measured->of[i].name, &expected, outputs);
  time_tasks(COLD, tasks, measured->count, measured->of);
  set_floor(measured, &yardstick);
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
