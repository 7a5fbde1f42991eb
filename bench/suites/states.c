// Operators whose states have 16 to 64 bytes, by the CUDA header and compiled, beside CUB.
#include "bench/suites/jobs/states.h"
#include "bench/harness/fail.h"
#include "bench/harness/kernels.h"
#include "bench/harness/matching.h"
#include "bench/harness/memory.h"
#include "bench/harness/suite.h"

#define TYPE_OF(number) _Generic((number)0, int: GPU_I32, float: GPU_F32, double: GPU_F64)
#define ROW(number, numbers, sum, sums) \
  {#sums " of " #numbers, TYPE_OF(number), TYPE_OF(sum), numbers, sums},

static const struct {
  const char *variant;
  gpu_type in_type, out_type;
  size_t numbers, sums;
} states[] = {FOR_EACH_WIDE_STATE(ROW)};

enum { STATES = sizeof(states) / sizeof(states[0]) };

static gpu_status run_by_header(const shim_call *call, bool commutes) {
  const peer_call job = {
      .job = (int)call->shape.op, .n = (int)call->shape.n, .in = call->in, .out = call->out};
  return is_scan(&call->shape) ? scan_states(&job, call->stream)
                               : reduce_states(&job, commutes, call->stream);
}

static gpu_status run_in_order(const shim_call *call) { return run_by_header(call, false); }
static gpu_status run_commuting(const shim_call *call) { return run_by_header(call, true); }

// The operators are kept, so that each compiles once.
static gpu_op compiled(int job, bool commutes) {
  static gpu_op ops[STATES][2];
  gpu_op *op = &ops[job][commutes];
  if (!*op && gpu_op_compile(source_of_states(job, commutes), op) != GPU_OK)
    die("%s", gpu_last_error());
  return *op;
}

// The header's calls have the number of the job as their `op`.
static void enter_interfaces(contest *c, const peer_call *job) {
  shim_call call =
      shim_call_of(c->at->call.primitive, GPU_CUSTOM, GPU_CUSTOM, (gpu_op)job->job, c->at->call.n);
  call.in = job->in;
  call.out = job->out;
  enter_ours(c, "default", &call)->run = run_in_order;
  enter_ours(c, "compiled_op", &call)->ours.shape.op = compiled(job->job, false);
  if (is_scan(&call.shape)) return;
  enter_ours(c, "commuting", &call)->run = run_commuting;
  enter_ours(c, "compiled_commuting", &call)->ours.shape.op = compiled(job->job, true);
}

static bool measure_states(const point *at, result *measured) {
  const gpu_call *call = &at->call;
  const size_t numbers = call->n * states[at->job].numbers;
  const size_t in_bytes = numbers * number_types[call->in_type].bytes;
  reuse_point_memory();
  void *in = point_memory(in_bytes);
  matching job = {.call = {.job = at->job, .n = (int)call->n, .in = in},
                  .out_bytes = output_count_of(call) * states[at->job].sums *
                               number_types[call->out_type].bytes};
  contest c = {.at = at,
               .moved_bytes = in_bytes + job.out_bytes,
               .yardstick = {point_memory(in_bytes), in, in_bytes}};
  if (!in || !c.yardstick.to || !give_outputs(&job)) return false;
  enter_interfaces(&c, &job.call);
  if (!enter_peer(&c, "cub", is_scan(call) ? cub_scan_states : cub_reduce_states, &job.call))
    return false;
  // These numbers are not negative, so no sum is -0, and no order of adding rounds them.
  fill_flags(in, (int)call->in_type, numbers, 0.5);
  hold_matching_contest(&c, &job, &c.contenders[c.count - 1], measured);
  return true;
}

static void list_states(listing *list) {
  static const size_t lengths[] = {4099, 20011, 100003, 1000003, 4194319, 16777259, 1 << 26};
  const size_t wanted = list->wanted->n;
  for (int scans = 0; scans < 2; ++scans) {
    for (int job = 0; job < STATES; ++job) {
      for (size_t i = 0; i < (wanted ? 1 : sizeof(lengths) / sizeof(lengths[0])); ++i) {
        point p = point_of(scans ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, states[job].in_type,
                           states[job].out_type, GPU_SUM, wanted ?: lengths[i]);
        p.variant = states[job].variant;
        p.job = job;
        add_point(list, p);
      }
    }
  }
}

const suite suite_states = {"states", "your own operators, with states of 16 to 64 bytes",
                            list_states, measure_states, true};
