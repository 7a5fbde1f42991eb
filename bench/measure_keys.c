#include "bench/measure_keys.h"

#include "bench/fail.h"
#include "bench/kernels.h"
#include "bench/keys_jobs.h"
#include "bench/measure.h"
#include "bench/plain_statistics.h"
#include "bench/workload.h"

// What each job reads and writes.
static const struct {
  bool in, mask, keys;
  bool out, out_keys, out_positions;
} arrays[KEYS_JOBS] = {
    [SELECT_BELOW] = {.in = true, .out = true},
    [SELECT_MASKED] = {.in = true, .mask = true, .out = true},
    [INDICES_BELOW] = {.in = true, .out_positions = true},
    [INDICES_MASKED] = {.mask = true, .out_positions = true},
    [PARTITION_BELOW] = {.in = true, .out = true},
    [UNIQUE] = {.keys = true, .out_keys = true},
    [RUN_LENGTHS] = {.keys = true, .out_keys = true, .out_positions = true},
    [SUM_BY_KEY] = {.in = true, .keys = true, .out = true, .out_keys = true},
    [SCAN_BY_KEY] = {.in = true, .keys = true, .out = true},
};

typedef struct {
  const keys_call *call;
  gpu_scheme scheme;
} our_call;

static void queue_ours(void *state, cudaStream_t stream) {
  const our_call *ours = state;
  const gpu_options options = {.size = sizeof(options), .scheme = ours->scheme};
  if (run_keys_job(ours->call, &options, stream) != GPU_OK) die("%s", shim_last_error());
}

static void queue_cub(void *call, cudaStream_t stream) { check_cuda(baseline_keys(call, stream)); }

static bool give_outputs(keys_call *call) {
  const size_t n = call->n;
  call->out = workload_memory(n * call->item_bytes);
  call->out_keys = workload_memory(n * call->item_bytes);
  call->out_positions = workload_memory(n * sizeof(int64_t));
  call->out_count = workload_memory(sizeof(int64_t));
  return call->out && call->out_keys && call->out_positions && call->out_count;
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

static size_t count_of(const keys_call *call) {
  int64_t count = call->n;
  if (call->job != SCAN_BY_KEY)
    check_cuda(cudaMemcpy(&count, call->out_count, sizeof(count), cudaMemcpyDefault));
  return count;
}

// Either contender writes to the outputs of `ours`.
static void check(task contender, bool is_cub, const keys_call *ours, const keys_call *right) {
  const size_t bytes = ours->item_bytes;
  check_cuda(cudaMemset(ours->out, 0xab, ours->n * bytes));
  check_cuda(cudaMemset(ours->out_keys, 0xab, ours->n * bytes));
  check_cuda(cudaMemset(ours->out_positions, 0xab, ours->n * sizeof(int64_t)));
  check_cuda(cudaMemset(ours->out_count, 0xab, sizeof(int64_t)));
  contender.queue(contender.state, NULL);
  const size_t count = count_of(right);
  size_t wrong = count_of(ours) != count;
  if (arrays[ours->job].out)
    wrong += count_differences(ours->out, right->out, 1, count * bytes, false);
  if (arrays[ours->job].out_keys)
    wrong += count_differences(ours->out_keys, right->out_keys, bytes, count, false);
  if (arrays[ours->job].out_positions)
    wrong += count_differences(ours->out_positions, right->out_positions, 8, count, false);
  if (ours->job == PARTITION_BELOW) {
    const void *rest = is_cub ? (const char *)ours->out + count * bytes : ours->out_keys;
    wrong += count_differences(rest, (const char *)right->out + count * bytes, bytes,
                               ours->n - count, !is_cub);
  }
  if (wrong) {
    die("%s disagrees with a direct call of CUB on %d items of %zu bytes",
        is_cub ? "CUB as it is timed" : "gpuprims", ours->n, bytes);
  }
}

static size_t input_bytes(const keys_call *c) {
  const size_t arrays_of_items = arrays[c->job].in + arrays[c->job].keys;
  return c->n * (arrays_of_items * c->item_bytes + arrays[c->job].mask);
}

static size_t output_bytes(const keys_call *c, size_t count) {
  const size_t arrays_of_items = arrays[c->job].out + arrays[c->job].out_keys;
  return (c->job == PARTITION_BELOW ? (size_t)c->n : count) *
         (arrays_of_items * c->item_bytes + arrays[c->job].out_positions * sizeof(int64_t));
}

static void enter(const char *name, task contender, task *tasks, result *measured) {
  tasks[measured->count] = contender;
  measured->of[measured->count++].name = name;
}

bool measure_keys(const point *at, result *measured) {
  renew_arena_for_new_series(at);
  reuse_workload_memory();
  const size_t bytes = at->call.n * at->item_bytes;
  void *in = workload_memory(bytes);
  void *keys = workload_memory(bytes);
  keys_call ours = {.job = at->job,
                    .item_bytes = at->item_bytes,
                    .n = (int)at->call.n,
                    .cut = (int)(100 * at->density + 0.5),
                    .in = in,
                    .keys = keys};
  if (!in || !keys || !give_outputs(&ours)) return false;
  keys_call cub = ours;
  queue_cub(&cub, NULL);
  cub.scratch = workload_memory(cub.scratch_bytes);
  keys_call right = cub;
  if (!cub.scratch || !give_outputs(&right)) return false;
  fill(at, in, keys);
  queue_cub(&right, NULL);

  *measured = (result){.bytes = input_bytes(&ours) + output_bytes(&ours, count_of(&right))};
  gpu_scheme schemes[MAX_CONTENDERS] = {GPU_SCHEME_DEFAULT};
  const size_t others = at->every_scheme ? shim_built_schemes(schemes + 1, MAX_CONTENDERS - 1) : 0;
  our_call calls[MAX_CONTENDERS];
  task tasks[MAX_CONTENDERS];
  for (size_t i = 0; i <= others; ++i) {
    calls[i] = (our_call){&ours, schemes[i]};
    const task styled = in_style(at->style, (task){queue_ours, &calls[i]}, PLACEMENTS);
    check(styled, false, &ours, &right);
    enter(i == 0 ? "default" : shim_scheme_name(schemes[i]), styled, tasks, measured);
  }
  const task of_cub = in_style(at->style, (task){queue_cub, &cub}, 1);
  check(of_cub, true, &ours, &right);
  enter("cub", of_cub, tasks, measured);
  copy yardstick = {ours.out, in, bytes};
  enter("memcpy", in_style(at->style, (task){queue_copy, &yardstick}, 1), tasks, measured);
  time_tasks(at->style, tasks, measured->count, measured->of);
  for (int i = 0; i < measured->count; ++i) release_task(at->style, tasks[i]);
  set_floor(measured, &yardstick);
  return true;
}
