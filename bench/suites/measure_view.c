#include "bench/suites/measure_view.h"

#include "bench/harness/contest.h"
#include "bench/harness/fail.h"
#include "bench/harness/gathered_views.h"
#include "bench/harness/kernels.h"
#include "bench/harness/memory.h"
#include "bench/suites/jobs/compiled.h"

enum { LONG_COPY_BYTES = 1 << 28 };

typedef struct {
  const point *at;
  gpu_view view;
  shim_call ours, on_rows;  // The second call gives the expected results, line after line.
  size_t outputs, indices;
  void *gathered_outputs;
} trial;

typedef struct {
  double launch, each_byte;  // microseconds
} floor_rates;

static floor_rates rates_of_floor(void) {
  static floor_rates rates;
  if (rates.launch > 0) return rates;
  reuse_point_memory();
  copy long_copy = {point_memory(LONG_COPY_BYTES), point_memory(LONG_COPY_BYTES), LONG_COPY_BYTES};
  if (!long_copy.to || !long_copy.from) die("out of GPU memory");
  timing times[2];
  time_tasks(COLD, (task[]){{queue_copy, &long_copy}, {queue_nothing, NULL}}, 2, times);
  rates = (floor_rates){times[1].microseconds, times[0].microseconds / (2.0 * LONG_COPY_BYTES)};
  return rates;
}

static sampled_view made_dense(sampled_view view) {
  view.first = 0;
  for (uint32_t d = 0; d < view.ndim; ++d) view.strides[d] = count_places(&view, ~1U << d);
  return view;
}

static bool is_right(void *state, contender *c) {
  const trial *t = state;
  const gpu_call *call = &t->at->call;
  const size_t bytes = number_types[call->out_type].bytes;
  void *results = t->ours.out;
  check_cuda(cudaMemset(results, 0xab, t->outputs * bytes));
  check_cuda(cudaMemset(t->ours.out_index, 0xab, t->indices * sizeof(int64_t)));
  run_once(c);
  if (is_scan(call)) {
    const sampled_view of_outputs = made_dense(t->at->sampled);
    gather_lines(&of_outputs, bytes, results, t->gathered_outputs, NULL);
    results = t->gathered_outputs;
  }
  forgive_rounding(results, t->on_rows.out, (int)call->out_type, t->outputs);
  return count_differences(results, t->on_rows.out, bytes, t->outputs, false) == 0 &&
         count_differences(t->ours.out_index, t->on_rows.out_index, sizeof(int64_t), t->indices,
                           false) == 0;
}

static bool give_outputs(const trial *t, shim_call *call) {
  call->out = point_memory(t->outputs * number_types[call->shape.out_type].bytes);
  call->out_index = point_memory(t->indices * sizeof(int64_t));
  return call->out && call->out_index;
}

// Returns the bytes of the input's sectors, or 0 if the device lacks the memory.
static size_t set_up(trial *t) {
  const gpu_call *call = &t->at->call;
  const sampled_view *of = &t->at->sampled;
  const size_t item_bytes = number_types[call->in_type].bytes;
  const size_t array_items = count_array_items(of);
  const size_t sectors = array_items * item_bytes / SECTOR_BYTES + 1;
  const int64_t rows_shape[] = {count_places(of, ~of->axes), count_places(of, of->axes)};
  const gpu_view rows = {.size = sizeof(rows), .ndim = 2, .axes = 1 << 1, .shape = rows_shape};
  t->view = (gpu_view){sizeof(gpu_view), of->ndim, of->axes, of->shape, of->strides, NULL, NULL};
  t->outputs = is_scan(call) ? call->n : (size_t)rows_shape[0];
  t->indices = call->primitive == GPU_ARG_REDUCE ? t->outputs : 0;
  t->ours = t->on_rows =
      shim_call_of(call->primitive, call->in_type, call->out_type, call->op, call->n);

  reuse_point_memory();
  char *array = point_memory(array_items * item_bytes);
  void *gathered = point_memory(call->n * item_bytes);
  uint8_t *touched = point_memory(2 * sectors);  // The second half stays zero.
  t->gathered_outputs = point_memory(t->outputs * number_types[call->out_type].bytes);
  if (!array || !gathered || !touched || !t->gathered_outputs || !give_outputs(t, &t->ours) ||
      !give_outputs(t, &t->on_rows))
    return 0;

  fill_random(array, (int)call->in_type, is_statistic(call->op) ? GPU_SUM : (int)call->op,
              array_items, false);
  check_cuda(cudaMemset(touched, 0, 2 * sectors));
  gather_lines(of, item_bytes, array, gathered, touched);
  t->ours.in = array + of->first * item_bytes;
  t->ours.view = of->ndim > 1 ? &t->view : NULL;
  t->on_rows.in = gathered;
  t->on_rows.view = &rows;
  if (shim_run(&t->on_rows) != GPU_OK) die("%s", shim_last_error());
  t->on_rows.view = NULL;
  return SECTOR_BYTES * count_differences(touched, touched + sectors, 1, sectors, false);
}

static void hold_built_in_contest(contest *c, const shim_call *call, result *measured) {
  enter_ours(c, "default", call);
  hold_contest(c, measured);
}

static void hold_ordered_contest(contest *c, const shim_call *built_in, result *measured) {
  static const compiled_params unused;
  shim_call call = *built_in;
  call.shape.in_type = call.shape.out_type = GPU_CUSTOM;
  call.options.params = &unused;
  call.options.params_bytes = sizeof(unused);
  if (gpu_op_compile(compiled_ordered_sum.source, &call.shape.op) != GPU_OK)
    die("%s", gpu_last_error());
  enter_ours(c, "default", &call);
  enter_ours(c, "header", &call)->run = compiled_ordered_sum.run_by_header;
  enter_ours(c, "built_in", built_in);
  hold_contest(c, measured);
  gpu_op_destroy(call.shape.op);
}

static bool measure(const point *at, void (*hold)(contest *, const shim_call *, result *),
                    result *measured) {
  const floor_rates rates = rates_of_floor();
  trial t = {.at = at};
  const size_t read = set_up(&t);
  if (read == 0) return false;
  const size_t written =
      t.outputs * number_types[at->call.out_type].bytes + t.indices * sizeof(int64_t);
  contest c = {.at = at, .moved_bytes = read + written, .is_right = is_right, .job = &t};
  hold(&c, &t.ours, measured);
  measured->floor = rates.launch + (double)c.moved_bytes * rates.each_byte;
  return true;
}

bool measure_view(const point *at, result *measured) {
  return measure(at, hold_built_in_contest, measured);
}

bool measure_ordered_view(const point *at, result *measured) {
  return measure(at, hold_ordered_contest, measured);
}
