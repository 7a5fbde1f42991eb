// Callers' own kernels. The barrier's and the all-reduce's times are for one round.
#include "bench/fail.h"
#include "bench/in_kernel.h"
#include "bench/kernels.h"
#include "bench/suite.h"
#include "bench/workload.h"

typedef struct {
  const point *at;
  bool ours;
  int blocks;
  float *a, *b, *out;
} job_state;

static void queue_job(void *state, cudaStream_t stream) {
  const job_state *s = state;
  const bool queued = s->at->job == FUSED_DOT
                          ? queue_dot(s->a, s->b, s->at->call.n, s->out, stream)
                          : queue_rounds(s->at->job, s->ours, s->blocks, s->out, stream);
  if (!queued) die("could not launch the %s. %s", s->at->variant, shim_last_error());
}

static void verify(job_state *s, float expected) {
  float got = 0;
  check_cuda(cudaMemset(s->out, 0xff, sizeof(got)));
  queue_job(s, NULL);
  check_cuda(cudaMemcpy(&got, s->out, sizeof(got), cudaMemcpyDeviceToHost));
  if (got != expected) die("the %s gave %g, not %g", s->at->variant, got, expected);
}

static bool measure_dot(job_state *s, result *measured) {
  const size_t n = s->at->call.n;
  s->a = workload_memory(n * sizeof(float));
  s->b = workload_memory(n * sizeof(float));
  if (!s->a || !s->b) return false;
  // Random signs, whose products add up with no rounding.
  fill_random(s->a, GPU_F32, GPU_PROD, n, false);
  fill_random(s->b, GPU_F32, GPU_PROD, n, true);
  const size_t opposed = count_differences(s->a, s->b, sizeof(float), n, false);
  verify(s, (float)((double)n - 2.0 * (double)opposed));
  fill_random(s->a, GPU_F32, GPU_MIN, n, false);

  *measured = (result){
      .bytes = 2 * n * sizeof(float), .count = 2, .of = {{.name = "default"}, {.name = "memcpy"}}};
  copy yardstick = {s->b, s->a, n * sizeof(float)};
  time_tasks(COLD, (task[]){{queue_job, s}, {queue_copy, &yardstick}}, 2, measured->of);
  set_floor(measured, &yardstick);
  return true;
}

static bool measure_in_kernel(const point *at, result *measured) {
  job_state ours = {.at = at, .ours = true};
  int device = 0;
  check_cuda(cudaGetDevice(&device));
  check_cuda(cudaDeviceGetAttribute(&ours.blocks, cudaDevAttrMultiProcessorCount, device));
  reuse_workload_memory();
  ours.out = workload_memory((1 + (size_t)2 * ours.blocks) * sizeof(float));
  if (!ours.out) return false;
  if (at->job == FUSED_DOT) return measure_dot(&ours, measured);

  job_state peer = ours;
  peer.ours = false;
  const float expected = at->job == ALL_REDUCE ? (float)(ours.blocks * ROUND_THREADS) : 1;
  verify(&ours, expected);
  verify(&peer, expected);
  *measured = (result){.count = 2, .of = {{.name = "default"}, {.name = "grid_sync"}}};
  time_tasks(COLD, (task[]){{queue_job, &ours}, {queue_job, &peer}}, 2, measured->of);
  for (int i = 0; i < 2; ++i) measured->of[i].microseconds /= ROUNDS;
  return true;
}

static void list_in_kernel(listing *list) {
  static const char *const variants[] = {
      [BARRIER] = "barrier", [ALL_REDUCE] = "all-reduce", [FUSED_DOT] = "fused-dot"};
  for (in_kernel_job job = BARRIER; job <= FUSED_DOT; ++job) {
    point p = point_of(GPU_REDUCE, GPU_F32, GPU_F32, GPU_SUM,
                       job != FUSED_DOT  ? 1
                       : list->wanted->n ? list->wanted->n
                                         : 1 << 28);
    p.variant = variants[job];
    p.job = job;
    add_point(list, p);
  }
}

const suite suite_in_kernel = {"in_kernel", "the grid barrier, all-reduce and fused dot product",
                               list_in_kernel, measure_in_kernel, false};
