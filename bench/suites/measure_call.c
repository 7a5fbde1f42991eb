#include "bench/suites/measure_call.h"

#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/peers/cub.h"
#include "bench/suites/jobs/in_kernel.h"
#include "bench/suites/workload.h"

typedef struct {
  const point *at;
  workload work;
  gpu_workspace *workspaces[PLACEMENTS];  // one for each capture
  int workspace_calls;
} call_job;

static size_t output_bytes(const call_job *job) {
  return job->work.out_count * number_types[job->at->call.out_type].bytes;
}

static size_t index_count(const call_job *job) {
  return job->at->call.primitive == GPU_ARG_REDUCE ? job->work.out_count : 0;
}

static void fill_input(const call_job *job, bool mirrored) {
  const gpu_call *call = &job->at->call;
  fill_random((void *)job->work.ours.in, (int)call->in_type, (int)call->op, call->n, mirrored);
}

static void run_afresh(const call_job *job, contender *c) {
  check_cuda(cudaMemset(job->work.ours.out, 0xab, output_bytes(job)));
  check_cuda(cudaMemset(job->work.ours.out_index, 0xab, index_count(job) * sizeof(int64_t)));
  run_once(c);
}

// CUB only scans forwards, so it gets the mirror image of a reversed scan's input.
static bool is_reversed(const call_job *job) { return job->at->flags & GPU_REVERSE; }

static void expect_results_of(const call_job *job, contender *usual_cub) {
  const workload *work = &job->work;
  fill_input(job, is_reversed(job));
  run_afresh(job, usual_cub);
  check_cuda(cudaMemcpy(work->expected, work->ours.out, output_bytes(job), cudaMemcpyDefault));
  check_cuda(cudaMemcpy(work->expected_index, work->ours.out_index,
                        index_count(job) * sizeof(int64_t), cudaMemcpyDefault));
}

// CUB has no call for most views.
static void expect_results_of_plain_loops(const call_job *job) {
  const workload *work = &job->work;
  const gpu_call *call = &job->at->call;
  fill_input(job, false);
  check_cuda(work_plainly(job->at->view, (int)call->in_type, (int)call->op, is_scan(call),
                          work->ours.in, work->expected,
                          index_count(job) ? work->expected_index : NULL));
}

// Exact sums are timed on data that only they can add up, so this leaves such data in the input.
static bool survives_cancelling(const call_job *job, contender *c) {
  const gpu_call *call = &job->at->call;
  fill_cancelling((void *)job->work.ours.in, number_types[call->in_type].bytes, call->n,
                  job->at->exponent_spread);
  if (!(c->ours.options.flags & GPU_EXACT)) return true;
  double sum = 0;
  run_afresh(job, c);
  check_cuda(cudaMemcpy(&sum, job->work.ours.out, output_bytes(job), cudaMemcpyDefault));
  return number_at(call->out_type, &sum, 0) == 1;
}

static bool is_right(void *state, contender *c) {
  const call_job *job = state;
  const workload *work = &job->work;
  const bool is_exact = job->at->flags & GPU_EXACT;
  if (is_reversed(job) || is_exact) fill_input(job, is_reversed(job) && c->function);
  run_afresh(job, c);
  const size_t wrong =
      count_differences(work->ours.out, work->expected, number_types[job->at->call.out_type].bytes,
                        work->out_count, is_reversed(job) && !c->function) +
      count_differences(work->ours.out_index, work->expected_index, sizeof(int64_t),
                        index_count(job), false);
  return (!is_exact || survives_cancelling(job, c)) && wrong == 0;
}

static void enter_schemes(contest *c, shim_call call) {
  gpu_scheme schemes[MAX_CONTENDERS];
  const size_t count = shim_built_schemes(schemes, MAX_CONTENDERS);
  for (size_t i = 0; i < count; ++i) {
    gpu_plan plan;
    call.options.scheme = schemes[i];
    if (shim_describe(&call, &plan) == GPU_OK) enter_ours(c, shim_scheme_name(schemes[i]), &call);
  }
}

typedef enum { FLAT, SEGMENTS, EQUAL_SEGMENTS } arrangement;

// Every call of CUB's that can do the work, with the usual one first.
static const struct {
  int primitive;
  arrangement needs;
  const char *name;
  peer_function function;
} peers[] = {
    {GPU_REDUCE, FLAT, "cub", cub_reduce},
    {GPU_REDUCE, FLAT, "cub_reproducible", cub_reproducible_reduce},
    {GPU_REDUCE, SEGMENTS, "cub", cub_segmented_reduce},
    {GPU_REDUCE, SEGMENTS, "cub_by_key", cub_reduce_by_key},
    {GPU_REDUCE, EQUAL_SEGMENTS, "cub_fixed_size", cub_fixed_size_reduce},
    {GPU_ARG_REDUCE, FLAT, "cub", cub_arg_reduce},
    {GPU_ARG_REDUCE, SEGMENTS, "cub", cub_segmented_arg_reduce},
    {GPU_ARG_REDUCE, SEGMENTS, "cub_by_key", cub_arg_reduce_by_key},
    {GPU_ARG_REDUCE, EQUAL_SEGMENTS, "cub_fixed_size", cub_fixed_size_arg_reduce},
    {GPU_SCAN_INCLUSIVE, FLAT, "cub", cub_scan},
    {GPU_SCAN_INCLUSIVE, FLAT, "cub_reproducible", cub_reproducible_scan},
    {GPU_SCAN_INCLUSIVE, SEGMENTS, "cub", cub_scan_by_key},
    {GPU_SCAN_INCLUSIVE, SEGMENTS, "cub_segmented", cub_segmented_scan},
};

static bool is_arranged(const point *at, arrangement needed) {
  if (has_view(at)) return needed == EQUAL_SEGMENTS && at->view.pieces * at->view.inner == 1;
  if (needed == EQUAL_SEGMENTS) return at->shape && at->shape->kind == EQUAL;
  return (at->shape != NULL) == (needed == SEGMENTS);
}

static bool enter_peers(contest *c, const peer_call *call) {
  const int first = c->count;
  for (size_t i = 0; i < sizeof(peers) / sizeof(peers[0]); ++i) {
    const bool suits =
        peers[i].primitive == listed_primitive(&c->at->call) && is_arranged(c->at, peers[i].needs);
    if (suits && !enter_peer(c, peers[i].name, peers[i].function, call)) return false;
  }
  for (int i = first; i < c->count; ++i) c->contenders[i].is_dispensable = true;
  return true;
}

static void queue_with_workspace(void *state, cudaStream_t stream) {
  call_job *job = state;
  shim_call call = job->work.ours;
  call.stream = stream;
  call.options.workspace =
      job->workspaces[job->workspace_calls++ / calls_in_task(job->at->style) % PLACEMENTS];
  if (shim_run(&call) != GPU_OK) die("%s", shim_last_error());
}

static void enter_with_workspace(contest *c, call_job *job) {
  enter(c, "with_workspace", (task){queue_with_workspace, job})->moves_scratch = true;
  gpu_plan plan;
  if (shim_describe(&job->work.ours, &plan) != GPU_OK) die("%s", shim_last_error());
  const size_t stride = plan.scratch_bytes + 33 * 128;  // no power of two, to reach all of the L2
  char *memory = point_memory(PLACEMENTS * stride);
  if (!memory) die("out of GPU memory");
  for (int i = 0; i < PLACEMENTS; ++i) {
    if (shim_workspace_create(memory + i * stride, plan.scratch_bytes, &job->workspaces[i]) !=
        GPU_OK)
      die("%s", shim_last_error());
  }
}

static bool suits_the_header(const point *at) {
  const gpu_call *call = &at->call;
  return call->op == GPU_SUM && call->in_type == GPU_F32 && call->out_type == GPU_F32 &&
         !*at->variant && !at->shape && !has_view(at) && at->style != HOST_RESULT;
}

static gpu_status run_by_header(const shim_call *call) {
  return queue_header_sum(is_scan(&call->shape), call->in, call->out, call->shape.n, call->stream);
}

bool measure_call(const point *at, result *measured) {
  call_job job = {.at = at};
  renew_arena_for_new_series(at);
  if (!set_up_workload(at, &job.work)) return false;
  const shim_call *ours = &job.work.ours;
  contest c = {.at = at,
               .moved_bytes = job.work.moved_bytes,
               .yardstick = job.work.yardstick,
               .is_right = is_right,
               .job = &job};

  enter_ours(&c, "default", ours);
  if (at->every_scheme) enter_schemes(&c, *ours);
  contender *usual_cub = &c.contenders[c.count];
  if (!enter_peers(&c, &job.work.peer)) return false;
  if (at->flags & GPU_EXACT) enter_ours(&c, "plain_sum", ours)->ours.options.flags = 0;
  if (at->every_scheme && at->style != HOST_RESULT) enter_with_workspace(&c, &job);
  if (suits_the_header(at)) enter_ours(&c, "header", ours)->run = run_by_header;
  if (at->style == LOOP)
    enter(&c, "bare_launch", (task){queue_nothing, NULL})->has_no_result = true;

  if (has_view(at)) {
    expect_results_of_plain_loops(&job);
  } else {
    expect_results_of(&job, usual_cub);
  }
  hold_contest(&c, measured);
  for (int i = 0; i < PLACEMENTS; ++i) shim_workspace_destroy(job.workspaces[i]);
  return true;
}
