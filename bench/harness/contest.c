#include "bench/harness/contest.h"

#include <stdio.h>

#include "bench/harness/fail.h"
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

void hold_contest(contest *c, result *measured) {
  const style how = c->at->style;
  if (c->yardstick.bytes)
    enter(c, "memcpy", (task){queue_copy, &c->yardstick})->has_no_result = true;
  contender *const end = c->contenders + c->count;
  // A graph of twenty calls has twenty places for their scratch already.
  for (contender *each = c->contenders; each < end; ++each)
    each->styled =
        in_style(how, each->direct, how == GRAPH || each->moves_scratch ? PLACEMENTS : 1);

  task right[MAX_CONTENDERS] = {0};
  *measured = (result){.bytes = c->moved_bytes};
  for (contender *each = c->contenders; each < end; ++each) {
    if (!passes_check(c, each)) continue;
    right[measured->count] = each->styled;
    measured->of[measured->count++].name = each->name;
  }
  time_tasks(how, right, measured->count, measured->of);
  for (contender *each = c->contenders; each < end; ++each) release_task(how, each->styled);

  // A memcpy moves its bytes twice: it reads them and writes them.
  if (c->yardstick.bytes) {
    measured->floor = measured->of[measured->count - 1].microseconds * (double)c->moved_bytes /
                      (2.0 * (double)c->yardstick.bytes);
  }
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
