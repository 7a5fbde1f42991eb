// Calls that have no equal in CUB, beside a memcpy of their input.
#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"

typedef enum { EXACT_ADD, EXACT_MERGE, EXACT_ROUND, CHECK_SEGMENTS } side_call;

typedef struct {
  side_call side;
  size_t n, bytes;
  void *in, *copy;
  gpu_exact_sum *sums;  // two
  void *out;
} side_state;

static gpu_status call_side(const side_state *s, side_call side, cudaStream_t stream) {
  const gpu_segments segments = {s->n - 1, s->in, GPU_I32};
  switch (side) {
    case EXACT_ADD: return gpu_exact_add(s->in, GPU_F32, &s->sums[0], s->n, NULL, stream);
    case EXACT_MERGE: return gpu_exact_merge(&s->sums[0], &s->sums[1], stream);
    case EXACT_ROUND: return gpu_exact_round(&s->sums[1], s->out, GPU_F32, NULL, stream);
    default: return gpu_check_segments(&segments, s->n, s->out, stream);
  }
}

static void run(const side_state *s, side_call side, cudaStream_t stream) {
  if (call_side(s, side, stream) != GPU_OK) die("%s", gpu_last_error());
}

static void queue_side(void *state, cudaStream_t stream) {
  const side_state *s = state;
  run(s, s->side, stream);
}

// The sum passes through all three calls.
static bool are_exact_calls_right(const side_state *s) {
  float sum = 0;
  fill_cancelling(s->in, sizeof(float), s->n, 8);
  check_cuda(cudaMemset(s->sums, 0, 2 * sizeof(*s->sums)));
  for (side_call side = EXACT_ADD; side <= EXACT_ROUND; ++side) run(s, side, NULL);
  check_cuda(cudaMemcpy(&sum, s->out, sizeof(sum), cudaMemcpyDeviceToHost));
  return sum == 1;
}

// Every offset is sound but the last.
static bool finds_the_bad_offset(const side_state *s) {
  int64_t first_bad = 0;
  check_cuda(cudaMemset(s->in, 0, s->bytes));
  check_cuda(cudaMemset((int32_t *)s->in + s->n - 1, 0xff, sizeof(int32_t)));
  run(s, CHECK_SEGMENTS, NULL);
  check_cuda(cudaMemcpy(&first_bad, s->out, sizeof(first_bad), cudaMemcpyDeviceToHost));
  return first_bad == (s->n > 1 ? (int64_t)s->n - 1 : -1);
}

static bool is_right(void *state, contender *c) {
  (void)c;
  const side_state *s = state;
  return s->side == CHECK_SEGMENTS ? finds_the_bad_offset(s) : are_exact_calls_right(s);
}

static bool measure_side_call(const point *at, result *measured) {
  side_state s = {.side = at->job, .n = at->call.n, .bytes = at->call.n * sizeof(float)};
  reuse_point_memory();
  s.in = point_memory(s.bytes);
  s.copy = point_memory(s.bytes);
  s.sums = point_memory(2 * sizeof(*s.sums));
  s.out = point_memory(sizeof(int64_t));
  if (!s.in || !s.copy || !s.sums || !s.out) return false;
  contest c = {.at = at,
               .moved_bytes = s.bytes,
               .yardstick = {s.copy, s.in, s.bytes},
               .is_right = is_right,
               .job = &s};
  enter(&c, "default", (task){queue_side, &s});
  hold_contest(&c, measured);
  return true;
}

static void list_other(listing *list) {
  static const char *const variants[] = {[EXACT_ADD] = "exact_add",
                                         [EXACT_MERGE] = "exact_merge",
                                         [EXACT_ROUND] = "exact_round",
                                         [CHECK_SEGMENTS] = "check_segments"};
  for (side_call side = EXACT_ADD; side <= CHECK_SEGMENTS; ++side) {
    const gpu_type type = side == CHECK_SEGMENTS ? GPU_I32 : GPU_F32;
    const size_t n = list->wanted->n ? list->wanted->n : 1 << 26;
    point p = point_of(GPU_REDUCE, type, type, GPU_SUM,
                       side == EXACT_MERGE || side == EXACT_ROUND ? 1 : n);
    p.variant = variants[side];
    p.job = side;
    add_point(list, p);
  }
}

const suite suite_other = {"other", "gpu_exact_add, _merge and _round, and gpu_check_segments",
                           list_other, measure_side_call, false};
