#include "bench/harness/contest.h"

#include <stdio.h>

#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"

static void queue_ours(void *state, cudaStream_t stream) {
  contender *c = state;
  shim_call call = c->ours;
  call.stream = stream;
  if (c->host_bytes) call.out = &c->on_host;
  if (c->run(&call) != GPU_OK) die("%s: %s", c->name, shim_last_error());
}

static void queue_peer(void *state, cudaStream_t stream) {
  contender *c = state;
  c->peer.stream = stream;
  check_cuda(c->function(&c->peer));
  if (!c->host_bytes) return;
  check_cuda(
      cudaMemcpyAsync(&c->on_host, c->peer.out, c->host_bytes, cudaMemcpyDeviceToHost, stream));
  check_cuda(cudaStreamSynchronize(stream));
}

contender *enter(contest *c, const char *name, task direct) {
  if (c->count == MAX_CONTENDERS) die("too many contenders");
  c->contenders[c->count] = (contender){
      .name = name,
      .direct = direct,
      .host_bytes = c->at->style == HOST_RESULT ? number_types[c->at->call.out_type].bytes : 0};
  return &c->contenders[c->count++];
}

contender *enter_ours(contest *c, const char *name, const shim_call *call) {
  contender *entered = enter(c, name, (task){queue_ours, &c->contenders[c->count]});
  entered->run = shim_run;
  entered->ours = *call;
  return entered;
}

bool enter_peer(contest *c, const char *name, peer_function function, const peer_call *call) {
  peer_call with_scratch = *call;
  const cudaError_t error = function(&with_scratch);
  if (error == cudaErrorNotSupported) return true;
  check_cuda(error);
  with_scratch.scratch = point_memory(with_scratch.scratch_bytes);
  contender *entered = enter(c, name, (task){queue_peer, &c->contenders[c->count]});
  entered->function = function;
  entered->peer = with_scratch;
  return with_scratch.scratch;
}

void run_once(contender *checked) {
  checked->on_host = UINT64_MAX;
  const task *as_timed = checked->styled.queue ? &checked->styled : &checked->direct;
  as_timed->queue(as_timed->state, NULL);
  check_cuda(cudaDeviceSynchronize());
  checked->peer.stream = NULL;
  if (checked->peer.convert) check_cuda(checked->peer.convert(&checked->peer));
  if (checked->host_bytes) {
    check_cuda(cudaMemcpy(checked->function ? checked->peer.out : checked->ours.out,
                          &checked->on_host, checked->host_bytes, cudaMemcpyDefault));
  }
  check_cuda(cudaDeviceSynchronize());
}

static bool passes_check(const contest *c, contender *checked) {
  if (checked->has_no_result || c->is_right(c->job, checked)) return true;
  const gpu_call *call = &c->at->call;
  printf("WRONG: the results of %s (%s: %s %s %s %s %s, n = %zu)\n", checked->name, c->at->suite,
         primitive_names[listed_primitive(call)], number_types[call->in_type].name,
         number_ops[call->op].name, c->at->variant, shape_name(c->at), call->n);
  if (!checked->is_dispensable) die("%s and the reference disagree", checked->name);
  return false;
}

// The FRESH style's steps. The writer fills the input from the yardstick's copy of it.
typedef struct {
  copy input;
  task call;  // queues nothing for the steps alone
} fresh_steps;

static void queue_fresh_steps(void *state, cudaStream_t stream) {
  const fresh_steps *steps = state;
  copy_by_kernel((void *)steps->input.from, steps->input.to, steps->input.bytes, stream);
  if (steps->call.queue) steps->call.queue(steps->call.state, stream);
  copy_by_kernel(steps->input.to, steps->input.from, steps->input.bytes, stream);
}

// Enters what the other contenders are measured against, last.
static void enter_yardstick(contest *c) {
  if (c->at->style == FRESH) {
    if (!c->yardstick.bytes) die("the suite %s has no fresh style", c->at->suite);
    queue_copy(&c->yardstick, NULL);
    enter(c, "steps_alone", (task){0})->has_no_result = true;
  } else if (c->yardstick.bytes) {
    enter(c, "memcpy", (task){queue_copy, &c->yardstick})->has_no_result = true;
  }
}

static void apply_yardstick(const contest *c, result *measured) {
  const double last = measured->of[measured->count - 1].microseconds;
  if (c->at->style == FRESH) {
    for (int i = 0; i < measured->count - 1; ++i) measured->of[i].microseconds -= last;
  } else if (c->yardstick.bytes) {
    // A memcpy moves its bytes twice: it reads them and writes them.
    measured->floor = last * (double)c->moved_bytes / (2.0 * (double)c->yardstick.bytes);
  }
}

void hold_contest(contest *c, result *measured) {
  const style how = c->at->style;
  enter_yardstick(c);
  contender *const end = c->contenders + c->count;
  for (contender *each = c->contenders; each < end; ++each) {
    fresh_steps steps = {c->yardstick, each->direct};  // They are captured at once.
    // A graph of several calls has several places for their scratch already.
    each->styled = in_style(how, how == FRESH ? (task){queue_fresh_steps, &steps} : each->direct,
                            how == GRAPH || each->moves_scratch ? PLACEMENTS : 1);
  }

  task right[MAX_CONTENDERS] = {0};
  *measured = (result){.bytes = c->moved_bytes};
  for (contender *each = c->contenders; each < end; ++each) {
    if (!passes_check(c, each)) continue;
    right[measured->count] = each->styled;
    measured->of[measured->count++].name = each->name;
  }
  time_tasks(how, right, measured->count, measured->of);
  for (contender *each = c->contenders; each < end; ++each) release_task(how, each->styled);
  apply_yardstick(c, measured);
}

void renew_arena_for_new_series(const point *at) {
  static point previous;  // the last that was replayed
  if (!is_replayed(at->style)) return;
  if (is_replayed(previous.style) &&
      (at->style != previous.style || at->call.n < previous.call.n)) {
    reset_device();
    forget_point_memory();
  }
  previous = *at;
}
