#include "bench/harness/matching.h"

#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"

enum { COUNT_BYTES = sizeof(int64_t) };

static bool allocate_outputs(const matching *job, peer_call *call) {
  call->out = point_memory(job->out_bytes);
  call->out_keys = point_memory(job->key_bytes);
  call->out_index = point_memory(job->index_bytes);
  call->out_count = point_memory(COUNT_BYTES);
  return call->out && call->out_keys && call->out_index && call->out_count;
}

bool give_outputs(matching *job) {
  job->right = job->call;
  return allocate_outputs(job, &job->call) && allocate_outputs(job, &job->right);
}

static void spoil(const matching *job, const peer_call *call) {
  check_cuda(cudaMemset(call->out, 0xab, job->out_bytes));
  check_cuda(cudaMemset(call->out_keys, 0xab, job->key_bytes));
  check_cuda(cudaMemset(call->out_index, 0xab, job->index_bytes));
  check_cuda(cudaMemset(call->out_count, 0xab, COUNT_BYTES));
}

static bool are_alike(const void *a, const void *b, size_t bytes) {
  return count_differences(a, b, 1, bytes, false) == 0;
}

static bool matches(void *state, contender *c) {
  const matching *job = state;
  spoil(job, &job->call);
  run_once(c);
  return are_alike(job->call.out, job->right.out, job->out_bytes) &&
         are_alike(job->call.out_keys, job->right.out_keys, job->key_bytes) &&
         are_alike(job->call.out_index, job->right.out_index, job->index_bytes) &&
         are_alike(job->call.out_count, job->right.out_count, COUNT_BYTES);
}

void hold_matching_contest(contest *c, matching *job, const contender *model, result *measured) {
  job->right.scratch = model->peer.scratch;
  job->right.scratch_bytes = model->peer.scratch_bytes;
  spoil(job, &job->right);
  check_cuda(model->function(&job->right));
  c->is_right = matches;
  c->job = job;
  hold_contest(c, measured);
}
