#include "bench/measure.h"

#include <stdio.h>

#include "bench/contenders.h"
#include "bench/fail.h"
#include "bench/kernels.h"

static size_t output_bytes(const field *f) {
  return f->work.out_count * number_types[f->at->call.out_type].bytes;
}

static size_t index_count(const field *f) {
  return f->at->call.primitive == GPU_ARG_REDUCE ? f->work.out_count : 0;
}

// Leaves the contender's results, and nothing older, in the workload's outputs.
static void run_once(const field *f, contender *c, task styled) {
  const shim_call *call = &f->work.ours;
  check_cuda(cudaMemset(call->out, 0xab, output_bytes(f)));
  check_cuda(cudaMemset(call->out_index, 0xab, index_count(f) * sizeof(int64_t)));
  c->on_host = UINT64_MAX;
  styled.queue(styled.state, NULL);
  check_cuda(cudaDeviceSynchronize());
  c->cub.stream = NULL;
  if (c->cub.convert) check_cuda(c->cub.convert(&c->cub));
  if (c->to_host)
    check_cuda(cudaMemcpy(call->out, &c->on_host, output_bytes(f), cudaMemcpyDefault));
  check_cuda(cudaDeviceSynchronize());
}

static void check(field *f, const task *tasks, int which, bool mirrored) {
  const workload *work = &f->work;
  const gpu_call *call = &f->at->call;
  run_once(f, &f->contenders[which], tasks[which]);
  const size_t wrong =
      count_differences(work->ours.out, work->expected, number_types[call->out_type].bytes,
                        work->out_count, mirrored) +
      count_differences(work->ours.out_index, work->expected_index, sizeof(int64_t), index_count(f),
                        false);
  if (wrong == 0) return;
  contender *c = &f->contenders[which];
  printf("WRONG: %zu outputs of %s (%s %s %s %s %s, n = %zu)\n", wrong, c->name,
         primitive_names[listed_primitive(call)], number_types[call->in_type].name,
         number_ops[call->op].name, f->at->variant, shape_name(f->at), call->n);
  if (!c->function) die("%s and the reference disagree", c->name);
  c->is_wrong = true;
}

// Ours must agree with CUB's usual call. Another of CUB's that does not goes untimed.
static void check_against_cub(field *f, const task *tasks) {
  const workload *work = &f->work;
  const gpu_call *call = &f->at->call;
  // CUB only scans forwards, so it gets the mirror image of a reversed scan's input.
  const bool mirrored = f->at->flags & GPU_REVERSE;
  fill_random((void *)work->ours.in, (int)call->in_type, (int)call->op, call->n, mirrored);
  run_once(f, &f->contenders[f->usual_cub], tasks[f->usual_cub]);
  check_cuda(cudaMemcpy(work->expected, work->ours.out, output_bytes(f), cudaMemcpyDefault));
  check_cuda(cudaMemcpy(work->expected_index, work->ours.out_index,
                        index_count(f) * sizeof(int64_t), cudaMemcpyDefault));
  for (int i = f->usual_cub + 1; i < f->count; ++i) {
    if (f->contenders[i].function) check(f, tasks, i, false);
  }
  if (mirrored)
    fill_random((void *)work->ours.in, (int)call->in_type, (int)call->op, call->n, false);
  for (int i = 0; i < f->count; ++i) {
    if (!f->contenders[i].function && !f->contenders[i].has_no_result) check(f, tasks, i, mirrored);
  }
}

// CUB has no call for most views.
static void check_against_plain_loops(field *f, const task *tasks) {
  const workload *work = &f->work;
  const gpu_call *call = &f->at->call;
  fill_random((void *)work->ours.in, (int)call->in_type, (int)call->op, call->n, false);
  check_cuda(work_plainly(f->at->view, (int)call->in_type, (int)call->op, is_scan(call),
                          work->ours.in, work->expected,
                          index_count(f) ? work->expected_index : NULL));
  for (int i = 0; i < f->count; ++i) {
    if (!f->contenders[i].has_no_result) check(f, tasks, i, false);
  }
}

// Exact sums are timed on data that only they can add up.
static void check_cancelling(field *f, const task *tasks) {
  const gpu_call *call = &f->at->call;
  double one = 0;
  set_number(call->out_type, &one, 0, 1);
  check_cuda(cudaMemcpy(f->work.expected, &one, output_bytes(f), cudaMemcpyDefault));
  fill_cancelling((void *)f->work.ours.in, number_types[call->in_type].bytes, call->n,
                  f->at->exponent_spread);
  for (int i = 0; i < f->usual_cub; ++i) check(f, tasks, i, false);
}

void renew_arena_for_new_series(const point *at) {
  static point previous;  // the last that was replayed
  if (!is_replayed(at->style)) return;
  if (is_replayed(previous.style) &&
      (at->style != previous.style || at->call.n < previous.call.n)) {
    reset_device();
    forget_workload_memory();
  }
  previous = *at;
}

bool measure_call(const point *at, result *measured) {
  field f;
  renew_arena_for_new_series(at);
  if (!set_up_field(at, &f)) return false;

  task tasks[MAX_CONTENDERS] = {0};
  for (int i = 0; i < f.count; ++i) {
    contender *c = &f.contenders[i];
    // Twenty calls with scratch of their own have twenty places already.
    const int captures = at->style == GRAPH || c->workspaces[0] ? PLACEMENTS : 1;
    tasks[i] = in_style(at->style, (task){c->queue, c}, captures);
  }
  (has_view(at) ? check_against_plain_loops : check_against_cub)(&f, tasks);
  if (at->flags & GPU_EXACT) check_cancelling(&f, tasks);

  task right[MAX_CONTENDERS] = {0};
  *measured = (result){.bytes = f.work.moved_bytes};
  for (int i = 0; i < f.count; ++i) {
    if (f.contenders[i].is_wrong) continue;
    right[measured->count] = tasks[i];
    measured->of[measured->count++].name = f.contenders[i].name;
  }
  time_tasks(at->style, right, measured->count, measured->of);
  for (int i = 0; i < f.count; ++i) release_task(at->style, tasks[i]);
  tear_down_field(&f);
  set_floor(measured, &f.work.yardstick);
  return true;
}
