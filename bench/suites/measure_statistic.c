#include "bench/suites/measure_statistic.h"

#include <math.h>
#include <stdlib.h>

#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/harness/plain_statistics.h"
#include "bench/peers/statistics.h"
#include "bench/suites/workload.h"

typedef struct {
  const point *at;
  dense_view lines;
  int64_t extents[4];
  gpu_view view;
  gpu_segments segments;
  shim_call ours, plain;
  plain_sums *sums;  // on the device
  copy yardstick;
} trial;

static size_t line_count(const trial *t) { return t->lines.outer * t->lines.inner; }

static size_t output_bytes(const trial *t) {
  const gpu_call *call = &t->ours.shape;
  return (is_scan(call) ? call->n : line_count(t) * values_in_result(call->op)) *
         number_types[call->out_type].bytes;
}

static void *copy_to_host(const void *from, size_t bytes) {
  void *to = malloc(bytes);
  if (!to) die("out of memory");
  check_cuda(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
  return to;
}

static double right_result(gpu_op op, size_t which, const plain_sums *s, double n) {
  const double variance = s->squares / n - s->sum / n * s->sum / n;
  switch (op) {
    case GPU_PROD: return fmod(s->negatives, 2) == 0 ? 1 : -1;
    case GPU_ANY: return s->nonzeros > 0;
    case GPU_ALL: return s->nonzeros == n;
    case GPU_COUNT_NONZERO: return s->nonzeros;
    case GPU_MIN_MAX: return which ? s->highest : s->lowest;
    case GPU_SUM_ABS: return s->magnitudes;
    case GPU_MAX_ABS: return fmax(-s->lowest, s->highest);
    case GPU_SUM_SQUARES: return s->squares;
    case GPU_NORM: return sqrt(s->squares);
    case GPU_DOT: return s->products;
    case GPU_MEAN: return s->sum / n;
    case GPU_VARIANCE: return variance;
    case GPU_STD: return sqrt(variance);
    case GPU_MEAN_VARIANCE: return which ? variance : s->sum / n;
    case GPU_LOGSUMEXP: return log(s->exponentials);
    default: return s->sum;
  }
}

// The data has a mean of about a half, so that no sum cancels much.
static bool are_right(const trial *t, gpu_type type, const void *results) {
  const gpu_op op = t->at->call.op;
  const double tolerance = t->at->call.in_type == GPU_F64  ? 1e-9
                           : number_types[type].bytes == 2 ? 1e-2
                                                           : 1e-4;
  plain_sums *sums = copy_to_host(t->sums, line_count(t) * sizeof(*sums));
  size_t wrong = 0;
  for (size_t i = 0; i < line_count(t) * values_in_result(op); ++i) {
    const double right = right_result(op, i % values_in_result(op), &sums[i / values_in_result(op)],
                                      (double)(t->lines.pieces * t->lines.length));
    const double got = (double)number_at(type, results, i);
    wrong += !(fabs(got - right) <= tolerance * fabs(right));
  }
  free(sums);
  return wrong == 0;
}

static bool is_peer_right(const trial *t, contender *c) {
  double results[2] = {0};
  check_cuda(cudaMemset(c->peer.out, 0xab, PEER_STATE_BYTES));
  run_once(c);
  if (c->function == cub_statistic) {
    check_cuda(finish_cub_statistic(&c->peer, results));
    return are_right(t, GPU_F64, results);
  }
  check_cuda(cudaMemcpy(results, c->peer.out, sizeof(results), cudaMemcpyDeviceToHost));
  return are_right(t, t->at->call.in_type, results);
}

static bool is_right(void *state, contender *c) {
  const trial *t = state;
  if (c->function) return is_peer_right(t, c);
  const shim_call *call = &c->ours;
  check_cuda(cudaMemset(call->out, 0xab, output_bytes(t)));
  run_once(c);
  if (is_scan(&call->shape)) {
    return count_wrong_steps(t->lines, (int)call->shape.in_type, (int)call->shape.op, call->in,
                             call->options.second, call->out) == 0;
  }
  void *results = copy_to_host(call->out, output_bytes(t));
  const bool right = are_right(t, call->shape.out_type, results);
  free(results);
  return right;
}

static bool enter_peers(contest *c, const trial *t) {
  const peer_call call = {.in_type = (int)t->at->call.in_type,
                          .op = (int)t->at->call.op,
                          .n = (int)t->at->call.n,
                          .in = t->ours.in,
                          .second = t->ours.options.second,
                          .out = point_memory(PEER_STATE_BYTES)};
  return call.out && enter_peer(c, "cub", cub_statistic, &call) &&
         enter_peer(c, "cublas", cublas_statistic, &call);
}

// A second input follows the first, so that a plain sum can read the same bytes.
static bool set_up(trial *t) {
  const point *at = t->at;
  const gpu_call *call = &at->call;
  const int type = (int)call->in_type;
  const size_t room = at->capacity ? at->capacity : call->n;
  const size_t inputs = takes_second(call->op) ? 2 : 1;
  const size_t item_bytes = number_types[type].bytes;
  t->lines = has_view(at) ? at->view : (dense_view){1, 1, call->n, 1};
  t->ours = shim_call_of(call->primitive, call->in_type, call->out_type, call->op, room);
  reuse_point_memory();
  char *in = point_memory(inputs * room * item_bytes);
  int64_t *length = point_memory(sizeof(*length));
  t->yardstick =
      (copy){point_memory(inputs * call->n * item_bytes), in, inputs * call->n * item_bytes};
  t->sums = point_memory(line_count(t) * sizeof(*t->sums));
  t->ours.out = point_memory(output_bytes(t) + sizeof(double));
  if (!in || !length || !t->yardstick.to || !t->sums || !t->ours.out) return false;

  t->ours.in = in;
  t->ours.options.flags = at->flags;
  fill_uniform(in, type, room, -1, 2);
  if (call->op == GPU_PROD) fill_random(in, type, GPU_PROD, room, false);
  if (inputs == 2) {
    t->ours.options.second = in + room * item_bytes;
    fill_uniform(in + room * item_bytes, type, room, 0.5, 1);
  }
  if (at->as_offsets) {
    t->segments =
        (gpu_segments){t->lines.outer, equal_offsets(t->lines.outer, t->lines.length), GPU_I32};
    if (!t->segments.offsets) return false;
    t->ours.shape.segments = &t->segments;
  } else if (has_view(at)) {
    t->ours.view = describe_view(&at->view, t->extents, &t->view);
  }
  t->plain = t->ours;
  t->plain.options = (gpu_options)GPU_OPTIONS_INIT;
  t->plain.shape = shim_call_of(call->primitive, call->in_type, call->in_type, GPU_SUM,
                                (is_scan(call) ? 1 : inputs) * call->n)
                       .shape;
  t->plain.shape.segments = t->ours.shape.segments;
  if (at->capacity) t->ours.options.length = length;
  check_cuda(cudaMemcpy(length, &call->n, sizeof(*length), cudaMemcpyHostToDevice));
  return true;
}

bool measure_statistic(const point *at, result *measured) {
  trial t = {.at = at};
  if (!set_up(&t)) return false;
  const gpu_call *call = &at->call;
  const size_t written =
      is_scan(call) ? call->n * number_types[call->out_type].bytes : output_bytes(&t);
  contest c = {.at = at,
               .moved_bytes = t.yardstick.bytes + written,
               .yardstick = t.yardstick,
               .is_right = is_right,
               .job = &t};
  enter_ours(&c, "default", &t.ours);
  enter_ours(&c, "plain_sum", &t.plain)->has_no_result = true;
  if (!has_view(at) && !is_scan(call) && !at->capacity && !enter_peers(&c, &t)) return false;
  if (!is_scan(call))
    sum_plainly(t.lines, (int)call->in_type, t.ours.in, t.ours.options.second, t.sums);
  hold_contest(&c, measured);
  return true;
}
