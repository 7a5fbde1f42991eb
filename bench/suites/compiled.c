// Operators from gpu_op_compile(), beside the same through gpuprims.cuh and the built-in sum.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"
#include "bench/suites/jobs/compiled.h"

enum { SEGMENT_ITEMS = 256 };

typedef enum { FLAT, ROWS, OFFSETS, KEYS } layout;

static const struct {
  const char *variant;
  const compiled_operator *op;
  gpu_primitive primitive;
  layout layout;
} jobs[] = {
    {"flat", &compiled_sum, GPU_REDUCE, FLAT},
    {"rows", &compiled_sum, GPU_REDUCE, ROWS},
    {"offsets", &compiled_sum, GPU_REDUCE, OFFSETS},
    {"keys", &compiled_sum, GPU_REDUCE, KEYS},
    {"ordered", &compiled_ordered_sum, GPU_REDUCE, FLAT},
    {"box", &compiled_box, GPU_REDUCE, FLAT},
    {"weighted", &compiled_weighted, GPU_REDUCE, FLAT},
    {"flat", &compiled_sum, GPU_SCAN_INCLUSIVE, FLAT},
    {"rows", &compiled_sum, GPU_SCAN_INCLUSIVE, ROWS},
    {"offsets", &compiled_sum, GPU_SCAN_INCLUSIVE, OFFSETS},
    {"keys", &compiled_sum, GPU_SCAN_INCLUSIVE, KEYS},
    {"returns", &compiled_returns, GPU_SCAN_INCLUSIVE, ROWS},
};

enum { JOBS = sizeof(jobs) / sizeof(jobs[0]) };

static const segment_shape first_result = {.name = "first-result"};

static void must(gpu_status status) {
  if (status != GPU_OK) die("%s", gpu_last_error());
}

// The call points to the other members, and has no operator yet.
typedef struct {
  shim_call call;
  gpu_segments segments;
  compiled_params params;
  size_t out_bytes;
  void *expected;
} job_memory;

static bool give_layout(job_memory *job, layout wanted) {
  const size_t n = job->call.shape.n;
  const size_t count = n / SEGMENT_ITEMS;
  const int32_t *offsets = equal_offsets(count, SEGMENT_ITEMS);
  int32_t *keys = point_memory(n * sizeof(int32_t));
  job->call.by_key.out_count = point_memory(sizeof(int64_t));
  const bool has_memory = offsets && keys && job->call.by_key.out_count;
  if (has_memory) fill_keys(keys, n, offsets, count);
  job->segments = (gpu_segments){count, wanted == OFFSETS ? offsets : NULL, GPU_I32};
  job->call.shape.segments = &job->segments;
  job->call.by_key.is_set = wanted == KEYS;
  job->call.by_key.keys = keys;
  job->call.by_key.key_type = GPU_I32;
  return has_memory;
}

// The weights are signs, and the discount is 1, so that nothing is rounded in any order.
static bool set_up(const point *at, job_memory *job) {
  const compiled_operator *op = jobs[at->job].op;
  const size_t n = at->call.n;
  reuse_point_memory();
  *job = (job_memory){.call = shim_call_of(at->call.primitive, GPU_CUSTOM, GPU_CUSTOM, GPU_SUM, n)};
  if (jobs[at->job].layout != FLAT && !give_layout(job, jobs[at->job].layout)) return false;
  void *in = point_memory(n * op->item_bytes);
  float *weights = point_memory(n * sizeof(float));
  job->out_bytes = output_count_of(&job->call.shape) * op->result_bytes;
  job->call.out = point_memory(job->out_bytes);
  job->expected = point_memory(job->out_bytes);
  if (!in || !weights || !job->call.out || !job->expected) return false;
  fill_random(in, GPU_F32, GPU_SUM, n * op->item_bytes / sizeof(float), false);
  fill_random(weights, GPU_F32, GPU_PROD, n, false);
  job->params = (compiled_params){weights, op == &compiled_returns};
  job->call.in = in;
  job->call.options.flags = op == &compiled_returns ? GPU_REVERSE : 0;
  job->call.options.params = &job->params;
  job->call.options.params_bytes = sizeof(job->params);
  return true;
}

static bool has_expected_results(const job_memory *job) {
  return count_differences(job->call.out, job->expected, sizeof(float),
                           job->out_bytes / sizeof(float), false) == 0;
}

static bool is_right(void *state, contender *c) {
  const job_memory *job = state;
  check_cuda(cudaMemset(job->call.out, 0xab, job->out_bytes));
  run_once(c);
  return has_expected_results(job);
}

static void time_calls(const point *at, job_memory *job, result *measured) {
  const compiled_operator *op = jobs[at->job].op;
  contest c = {.at = at, .is_right = is_right, .job = job};
  gpu_op *compiled = &enter_ours(&c, "default", &job->call)->ours.shape.op;
  must(gpu_op_compile(op->source, compiled));
  enter_ours(&c, "header", &job->call)->run = op->run_by_header;
  if (op == &compiled_sum || op == &compiled_ordered_sum) {
    shim_call *built_in = &enter_ours(&c, "built_in", &job->call)->ours;
    built_in->shape.in_type = built_in->shape.out_type = GPU_F32;
    built_in->options = (gpu_options)GPU_OPTIONS_INIT;
  }
  hold_contest(&c, measured);
  gpu_op_destroy(*compiled);
}

// Times one call, from the source to the result. A new variable in the source defeats every cache.
static void time_first_result(const point *at, job_memory *job, result *measured) {
  char source[2048];
  shim_call call = job->call;
  check_cuda(cudaMemset(call.out, 0xab, job->out_bytes));
  check_cuda(cudaDeviceSynchronize());
  const double start = now();
  (void)snprintf(source, sizeof(source), "int new_%d_%.0f;\n%s", getpid(), start,
                 jobs[at->job].op->source);
  must(gpu_op_compile(source, &call.shape.op));
  must(shim_run(&call));
  check_cuda(cudaDeviceSynchronize());
  *measured = (result){.count = 1, .of = {{"default", now() - start, 0}}};
  if (!has_expected_results(job)) die("the first result of the compiled %s is wrong", at->variant);
  gpu_op_destroy(call.shape.op);
}

static bool measure_compiled(const point *at, result *measured) {
  job_memory job;
  if (!set_up(at, &job)) return false;
  shim_call by_header = job.call;
  by_header.out = job.expected;
  must(jobs[at->job].op->run_by_header(&by_header));
  (at->shape == &first_result ? time_first_result : time_calls)(at, &job, measured);
  measured->bytes = at->call.n * jobs[at->job].op->item_bytes + job.out_bytes;
  return true;
}

static void add(listing *list, int job, size_t n, style how, const segment_shape *shape) {
  if (jobs[job].layout != FLAT) n = (n + SEGMENT_ITEMS - 1) / SEGMENT_ITEMS * SEGMENT_ITEMS;
  point p = point_of(jobs[job].primitive, GPU_F32, GPU_F32, GPU_SUM, n);
  p.variant = jobs[job].variant;
  p.job = job;
  p.style = how;
  p.shape = shape;
  add_point(list, p);
}

static void list_compiled(listing *list) {
  const size_t wanted = list->wanted->n;
  for (int job = 0; job < JOBS; ++job) add(list, job, wanted ?: 1 << 22, LOOP, &first_result);
  for (int job = 0; job < JOBS; ++job) {
    for (size_t n = wanted ?: 1 << 12; n <= (wanted ?: 1 << 28); n *= 16)
      add(list, job, n, COLD, NULL);
  }
  for (int job = 0; job < JOBS; ++job) add(list, job, wanted ?: 1 << 10, LOOP, NULL);
  for (int job = 0; job < JOBS; ++job) add(list, job, wanted ?: 1 << 16, GRAPH, NULL);
}

const suite suite_compiled = {"compiled", "operators from gpu_op_compile(), beside the CUDA header",
                              list_compiled, measure_compiled, false};
