#include "bench/measure_statistic.h"

#include <math.h>
#include <stdlib.h>

#include "bench/fail.h"
#include "bench/kernels.h"
#include "bench/plain_statistics.h"
#include "bench/statistics_peers.h"
#include "bench/workload.h"

typedef struct {
  const point *at;
  dense_view lines;
  int64_t extents[4];
  gpu_view view;
  gpu_segments segments;
  shim_call ours, plain;
  peer_call peer;
  plain_sums *sums;  // on the device
  copy yardstick;
  task tasks[MAX_CONTENDERS];
  result *measured;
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
static void check_results(const trial *t, const char *name, gpu_type type, const void *results) {
  const gpu_op op = t->at->call.op;
  const double tolerance = t->at->call.in_type == GPU_F64  ? 1e-9
                           : number_types[type].bytes == 2 ? 1e-2
                                                           : 1e-4;
  plain_sums *sums = copy_to_host(t->sums, line_count(t) * sizeof(*sums));
  for (size_t i = 0; i < line_count(t) * values_in_result(op); ++i) {
    const double right = right_result(op, i % values_in_result(op), &sums[i / values_in_result(op)],
                                      (double)(t->lines.pieces * t->lines.length));
    const double got = (double)number_at(type, results, i);
    if (!(fabs(got - right) <= tolerance * fabs(right)))
      die("%s gives %g, not %g, for the %s of %s", name, got, right, number_ops[op].name,
          number_types[t->at->call.in_type].name);
  }
  free(sums);
}

static void queue_ours(void *call, cudaStream_t stream) {
  ((shim_call *)call)->stream = stream;
  if (shim_run(call) != GPU_OK) die("%s", shim_last_error());
}

static void queue_cub(void *call, cudaStream_t stream) {
  check_cuda(transform_reduce(call, stream));
}

static void enter(trial *t, const char *name, task contender) {
  t->tasks[t->measured->count] = contender;
  t->measured->of[t->measured->count++].name = name;
}

static void enter_ours(trial *t) {
  const shim_call *call = &t->ours;
  enter(t, "default", (task){queue_ours, &t->ours});
  check_cuda(cudaMemset(call->out, 0xab, output_bytes(t)));
  queue_ours(&t->ours, NULL);
  if (is_scan(&call->shape)) {
    if (count_wrong_steps(t->lines, (int)call->shape.in_type, (int)call->shape.op, call->in,
                          call->options.second, call->out))
      die("the scan of %s is wrong", number_ops[call->shape.op].name);
    return;
  }
  sum_plainly(t->lines, (int)call->shape.in_type, call->in, call->options.second, t->sums);
  void *results = copy_to_host(call->out, output_bytes(t));
  check_results(t, "gpuprims", call->shape.out_type, results);
  free(results);
}

static void enter_peers(trial *t) {
  const gpu_call *call = &t->at->call;
  peer_call *peer = &t->peer;
  *peer = (peer_call){call->in_type,
                      call->op,
                      (int)call->n,
                      t->ours.in,
                      t->ours.options.second,
                      workload_memory(PEER_STATE_BYTES),
                      NULL,
                      0};
  if (transform_reduce(peer, NULL) == cudaErrorNotSupported) return;
  peer->scratch = workload_memory(peer->scratch_bytes);
  if (!peer->state || !peer->scratch) die("out of GPU memory");
  double results[2] = {0};
  enter(t, "cub", (task){queue_cub, peer});
  queue_cub(peer, NULL);
  check_cuda(finish_transform_reduce(peer, results));
  check_results(t, "CUB", GPU_F64, results);
  if (!cublas_serves(peer)) return;

  enter(t, "cublas", (task){queue_cublas, peer});
  queue_cublas(peer, NULL);
  check_cuda(cudaMemcpy(results, peer->state, sizeof(results), cudaMemcpyDeviceToHost));
  check_results(t, "cuBLAS", call->in_type, results);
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
  reuse_workload_memory();
  char *in = workload_memory(inputs * room * item_bytes);
  int64_t *length = workload_memory(sizeof(*length));
  t->yardstick =
      (copy){workload_memory(inputs * call->n * item_bytes), in, inputs * call->n * item_bytes};
  t->sums = workload_memory(line_count(t) * sizeof(*t->sums));
  t->ours.out = workload_memory(output_bytes(t) + sizeof(double));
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
  trial t = {.at = at, .measured = measured};
  if (!set_up(&t)) return false;
  *measured =
      (result){.bytes = t.yardstick.bytes +
                        (is_scan(&at->call) ? at->call.n * number_types[at->call.out_type].bytes
                                            : output_bytes(&t))};
  enter_ours(&t);
  enter(&t, "plain_sum", (task){queue_ours, &t.plain});
  if (!has_view(at) && !is_scan(&at->call) && !at->capacity) enter_peers(&t);
  enter(&t, "memcpy", (task){queue_copy, &t.yardstick});
  time_tasks(COLD, t.tasks, measured->count, measured->of);
  set_floor(measured, &t.yardstick);
  return true;
}
