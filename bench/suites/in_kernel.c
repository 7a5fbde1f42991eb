// Callers' own kernels. The barrier's and the all-reduce's times are for one round.
#include "bench/suites/jobs/in_kernel.h"
#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"

typedef struct {
  const point *at;
  bool ours;
  int blocks;
  float *a, *b, *out;
  float expected;
} job_state;

static void queue_job(void *state, cudaStream_t stream) {
  const job_state *s = state;
  const bool queued = s->at->job == FUSED_DOT
                          ? queue_dot(s->a, s->b, s->at->call.n, s->out, stream)
                          : queue_rounds(s->at->job, s->ours, s->blocks, s->out, stream);
  if (!queued) die("could not launch the %s. %s", s->at->variant, shim_last_error());
}

// The dot product is checked on random signs, whose products add up with no rounding, and is timed
// on items with random significands.
static bool is_right(void *state, contender *c) {
  const job_state *s = state;
  float got = 0;
  check_cuda(cudaMemset(s->out, 0xff, sizeof(got)));
  run_once(c);
  check_cuda(cudaMemcpy(&got, s->out, sizeof(got), cudaMemcpyDeviceToHost));
  if (s->at->job == FUSED_DOT) fill_random(s->a, GPU_F32, GPU_MIN, s->at->call.n, false);
  return got == s->expected;
}

static bool measure_dot(contest *c, job_state *s, result *measured) {
  const size_t n = s->at->call.n;
  s->a = point_memory(n * sizeof(float));
  s->b = point_memory(n * sizeof(float));
  if (!s->a || !s->b) return false;
  fill_random(s->a, GPU_F32, GPU_PROD, n, false);
  fill_random(s->b, GPU_F32, GPU_PROD, n, true);
  const size_t opposed = count_differences(s->a, s->b, sizeof(float), n, false);
  s->expected = (float)((double)n - 2.0 * (double)opposed);
  c->moved_bytes = 2 * n * sizeof(float);
  c->yardstick = (copy){s->b, s->a, n * sizeof(float)};
  hold_contest(c, measured);
  return true;
}

static bool measure_in_kernel(const point *at, result *measured) {
  job_state ours = {.at = at, .ours = true};
  int device = 0;
  check_cuda(cudaGetDevice(&device));
  check_cuda(cudaDeviceGetAttribute(&ours.blocks, cudaDevAttrMultiProcessorCount, device));
  reuse_point_memory();
  ours.out = point_memory((1 + (size_t)2 * ours.blocks) * sizeof(float));
  if (!ours.out) return false;
  contest c = {.at = at, .is_right = is_right, .job = &ours};
  enter(&c, "default", (task){queue_job, &ours});
  if (at->job == FUSED_DOT) return measure_dot(&c, &ours, measured);

  job_state peer = ours;
  peer.ours = false;
  enter(&c, "grid_sync", (task){queue_job, &peer});
  ours.expected = at->job == ALL_REDUCE ? (float)(ours.blocks * ROUND_THREADS) : 1;
  hold_contest(&c, measured);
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
