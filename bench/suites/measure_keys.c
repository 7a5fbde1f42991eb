#include "bench/suites/measure_keys.h"

#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/harness/plain_statistics.h"
#include "bench/suites/jobs/keys.h"

// What each job reads and writes.
static const struct {
  bool in, mask, keys;
  bool out, out_keys, out_index;
} arrays[KEYS_JOBS] = {
    [SELECT_BELOW] = {.in = true, .out = true},
    [SELECT_MASKED] = {.in = true, .mask = true, .out = true},
    [INDICES_BELOW] = {.in = true, .out_index = true},
    [INDICES_MASKED] = {.mask = true, .out_index = true},
    [PARTITION_BELOW] = {.in = true, .out = true},
    [UNIQUE] = {.keys = true, .out_keys = true},
    [RUN_LENGTHS] = {.keys = true, .out_keys = true, .out_index = true},
    [SUM_BY_KEY] = {.in = true, .keys = true, .out = true, .out_keys = true},
    [SCAN_BY_KEY] = {.in = true, .keys = true, .out = true},
};

typedef struct {
  const peer_call *call;
  gpu_scheme scheme;
} our_call;

static void queue_ours(void *state, cudaStream_t stream) {
  const our_call *ours = state;
  const gpu_options options = {.size = sizeof(options), .scheme = ours->scheme};
  if (run_keys_job(ours->call, &options, stream) != GPU_OK) die("%s", shim_last_error());
}

static bool give_outputs(peer_call *call) {
  const size_t n = call->n;
  call->out = point_memory(n * call->item_bytes);
  call->out_keys = point_memory(n * call->item_bytes);
  call->out_index = point_memory(n * sizeof(int64_t));
  call->out_count = point_memory(sizeof(int64_t));
  return call->out && call->out_keys && call->out_index && call->out_count;
}

static void fill(const point *at, void *in, void *keys) {
  const size_t n = at->call.n;
  const gpu_type type = item_type_of(at->item_bytes);
  const gpu_type key_type = arrays[at->job].keys ? key_type_of(at->item_bytes) : GPU_U8;
  if (arrays[at->job].keys || arrays[at->job].mask) {
    fill_random(in, (int)type, GPU_SUM, n * at->item_bytes / number_types[type].bytes, false);
    fill_flags(keys, (int)key_type, n, at->density);
  } else {
    fill_uniform(in, (int)type, n, 0, 100);
  }
  if (arrays[at->job].keys &&
      gpu_scan_inclusive(keys, key_type, keys, key_type, n, GPU_SUM, NULL, NULL) != GPU_OK)
    die("%s", shim_last_error());
}

static size_t count_of(const peer_call *call) {
  int64_t count = call->n;
  if (call->job != SCAN_BY_KEY)
    check_cuda(cudaMemcpy(&count, call->out_count, sizeof(count), cudaMemcpyDefault));
  return count;
}

// Every contender writes to the outputs of `call`.
typedef struct {
  peer_call call, right;
} keyed_job;

static bool is_right(void *state, contender *c) {
  const keyed_job *job = state;
  const peer_call *ours = &job->call;
  const peer_call *right = &job->right;
  const size_t bytes = ours->item_bytes;
  check_cuda(cudaMemset(ours->out, 0xab, ours->n * bytes));
  check_cuda(cudaMemset(ours->out_keys, 0xab, ours->n * bytes));
  check_cuda(cudaMemset(ours->out_index, 0xab, ours->n * sizeof(int64_t)));
  check_cuda(cudaMemset(ours->out_count, 0xab, sizeof(int64_t)));
  run_once(c);
  const size_t count = count_of(right);
  size_t wrong = count_of(ours) != count;
  if (arrays[ours->job].out)
    wrong += count_differences(ours->out, right->out, 1, count * bytes, false);
  if (arrays[ours->job].out_keys)
    wrong += count_differences(ours->out_keys, right->out_keys, bytes, count, false);
  if (arrays[ours->job].out_index)
    wrong += count_differences(ours->out_index, right->out_index, 8, count, false);
  if (ours->job == PARTITION_BELOW) {
    const bool is_cub = c->function;
    const void *rest = is_cub ? (const char *)ours->out + count * bytes : ours->out_keys;
    wrong += count_differences(rest, (const char *)right->out + count * bytes, bytes,
                               ours->n - count, !is_cub);
  }
  return wrong == 0;
}

static size_t input_bytes(const peer_call *c) {
  const size_t arrays_of_items = arrays[c->job].in + arrays[c->job].keys;
  return c->n * (arrays_of_items * c->item_bytes + arrays[c->job].mask);
}

static size_t output_bytes(const peer_call *c, size_t count) {
  const size_t arrays_of_items = arrays[c->job].out + arrays[c->job].out_keys;
  return (c->job == PARTITION_BELOW ? (size_t)c->n : count) *
         (arrays_of_items * c->item_bytes + arrays[c->job].out_index * sizeof(int64_t));
}

bool measure_keys(const point *at, result *measured) {
  renew_arena_for_new_series(at);
  reuse_point_memory();
  const size_t bytes = at->call.n * at->item_bytes;
  void *in = point_memory(bytes);
  void *keys = point_memory(bytes);
  keyed_job job = {.call = {.job = at->job,
                            .item_bytes = at->item_bytes,
                            .n = (int)at->call.n,
                            .cut = (int)(100 * at->density + 0.5),
                            .in = in,
                            .keys = keys}};
  if (!in || !keys || !give_outputs(&job.call)) return false;
  contest c = {.at = at, .yardstick = {job.call.out, in, bytes}, .is_right = is_right, .job = &job};

  gpu_scheme schemes[MAX_CONTENDERS] = {GPU_SCHEME_DEFAULT};
  const size_t others = at->every_scheme ? shim_built_schemes(schemes + 1, MAX_CONTENDERS - 1) : 0;
  our_call calls[MAX_CONTENDERS];
  for (size_t i = 0; i <= others; ++i) {
    calls[i] = (our_call){&job.call, schemes[i]};
    enter(&c, i == 0 ? "default" : shim_scheme_name(schemes[i]), (task){queue_ours, &calls[i]});
  }
  if (!enter_peer(&c, "cub", cub_keys_job, &job.call)) return false;

  job.right = c.contenders[c.count - 1].peer;
  if (!give_outputs(&job.right)) return false;
  fill(at, in, keys);
  check_cuda(cub_keys_job(&job.right));
  c.moved_bytes = input_bytes(&job.call) + output_bytes(&job.call, count_of(&job.right));
  hold_contest(&c, measured);
  return true;
}
