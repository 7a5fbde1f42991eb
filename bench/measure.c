#include "bench/workload.h"

typedef struct {
  const char *name;
  const workload *work;
  bool to_host;
  shim_call ours;
  baseline_function function;  // NULL unless it is CUB
  baseline_call cub;
} contender;

typedef struct {
  const point *at;
  workload work;
  int count;
  contender contenders[MAX_CONTENDERS];
  task tasks[MAX_CONTENDERS];
} field;

static void queue_ours(void *state, cudaStream_t stream) {
  const contender *c = state;
  shim_call call = c->ours;
  uint64_t on_host = 0;
  call.stream = stream;
  if (c->to_host) call.out = &on_host;
  if (shim_run(&call) != GPU_OK) die("%s: %s", c->name, shim_last_error());
}

static void queue_cub(void *state, cudaStream_t stream) {
  contender *c = state;
  c->cub.stream = stream;
  check_cuda(c->function(&c->cub));
  if (!c->to_host) return;
  uint64_t on_host = 0;
  check_cuda(cudaMemcpyAsync(&on_host, c->cub.out, number_types[c->cub.out_type].bytes,
                             cudaMemcpyDeviceToHost, stream));
  check_cuda(cudaStreamSynchronize(stream));
}

static void queue_memcpy(void *state, cudaStream_t stream) {
  const workload *work = ((const contender *)state)->work;
  // From an aligned address, whatever the point: this is the yardstick.
  const char *from = (const char *)work->ours.in - (uintptr_t)work->ours.in % 256;
  check_cuda(cudaMemcpyAsync(work->copy, from, work->in_bytes, cudaMemcpyDeviceToDevice, stream));
}

static void enter(field *f, contender entered, void (*queue)(void *, cudaStream_t)) {
  if (f->count == MAX_CONTENDERS) die("too many contenders");
  entered.work = &f->work;
  f->contenders[f->count] = entered;
  f->tasks[f->count] = (task){queue, &f->contenders[f->count]};
  ++f->count;
}

static void enter_ours(field *f, const char *name, gpu_scheme scheme) {
  contender c = {.name = name, .ours = f->work.ours};
  c.ours.options.scheme = scheme;
  gpu_plan plan;
  if (scheme == GPU_SCHEME_DEFAULT || shim_describe(&c.ours, &plan) == GPU_OK)
    enter(f, c, queue_ours);
}

// CUB's scratch is allocated here, outside the timing. Returns false if that fails.
static bool enter_cub(field *f, const char *name, baseline_function function) {
  contender c = {.name = name, .function = function, .cub = f->work.cub};
  const cudaError_t error = function(&c.cub);
  if (error == cudaErrorNotSupported) return true;
  check_cuda(error);
  c.cub.scratch = workload_memory(c.cub.scratch_bytes);
  enter(f, c, queue_cub);
  return c.cub.scratch != NULL;
}

static bool enter_peers(field *f) {
  if (f->at->shape && is_scan(&f->at->call))
    return enter_cub(f, "cub", baseline_scan_by_key) &&
           enter_cub(f, "cub_segmented", baseline_segmented_scan);
  if (f->at->shape) {
    return enter_cub(f, "cub", baseline_segmented_reduce) &&
           (f->at->shape->kind != EQUAL ||
            enter_cub(f, "cub_fixed_size", baseline_fixed_size_reduce));
  }
  if (is_scan(&f->at->call))
    return enter_cub(f, "cub", baseline_scan) &&
           enter_cub(f, "cub_reproducible", baseline_reproducible_scan);
  if (f->at->call.primitive == GPU_ARG_REDUCE) return enter_cub(f, "cub", baseline_arg_reduce);
  return enter_cub(f, "cub", baseline_reduce) &&
         enter_cub(f, "cub_reproducible", baseline_reproducible_reduce);
}

// Fills the input, and puts the right answer in CUB's outputs.
static void prepare_data(const field *f, contender *cub) {
  const workload *work = &f->work;
  const gpu_call *call = &f->at->call;
  void *in = (void *)work->ours.in;
  if (f->at->flags & GPU_EXACT) {
    double one = 0;
    set_number(call->out_type, &one, 0, 1);
    fill_cancelling(in, number_types[call->in_type].bytes, call->n, f->at->exponent_spread);
    check_cuda(cudaMemcpy(work->cub.out, &one, number_types[call->out_type].bytes,
                          cudaMemcpyHostToDevice));
    return;
  }
  // CUB only scans forwards, so it gets the mirror image of a reversed scan's input.
  const bool mirrored = f->at->flags & GPU_REVERSE;
  fill_random(in, (int)call->in_type, (int)call->op, call->n, mirrored);
  queue_cub(cub, NULL);
  if (mirrored) fill_random(in, (int)call->in_type, (int)call->op, call->n, false);
}

static void verify(field *f, int our_count) {
  const workload *work = &f->work;
  const gpu_call *call = &f->at->call;
  const size_t out_bytes = number_types[call->out_type].bytes;
  const bool mirrored = f->at->flags & GPU_REVERSE;
  prepare_data(f, &f->contenders[our_count]);
  for (contender *c = f->contenders; c < f->contenders + our_count; ++c) {
    check_cuda(cudaMemset(work->ours.out, 0xab, work->out_count * out_bytes));
    queue_ours(c, NULL);
    size_t wrong =
        count_differences(work->ours.out, work->cub.out, out_bytes, work->out_count, mirrored);
    if (call->primitive == GPU_ARG_REDUCE) {
      wrong += count_differences(work->ours.out_index, work->cub.out_index, sizeof(int64_t),
                                 work->out_count, false);
    }
    check_cuda(cudaDeviceSynchronize());
    if (wrong > 0) {
      die(" %zu outputs of %s are wrong (%s %s %s %s, n = %zu)", wrong, c->name,
          primitive_names[call->primitive], number_types[call->in_type].name, op_names[call->op],
          f->at->variant, call->n);
    }
  }
}

// A graph that owns scratch is slower to launch than one whose calls were given a workspace.
static gpu_workspace *enter_with_workspace(field *f) {
  gpu_plan plan;
  gpu_workspace *workspace = NULL;
  if (shim_describe(&f->work.ours, &plan) != GPU_OK ||
      shim_workspace_create(workload_memory(plan.scratch_bytes), plan.scratch_bytes, &workspace) !=
          GPU_OK) {
    die("%s", shim_last_error());
  }
  enter_ours(f, "with_workspace", GPU_SCHEME_DEFAULT);
  f->contenders[f->count - 1].ours.options.workspace = workspace;
  return workspace;
}

bool measure(const point *at, result *measured) {
  if (at->job != NO_JOB) return measure_in_kernel(at, measured);
  field f = {.at = at};
  if (!set_up_workload(at, &f.work)) return false;

  enter_ours(&f, "default", GPU_SCHEME_DEFAULT);
  gpu_scheme schemes[MAX_CONTENDERS];
  const size_t scheme_count = at->every_scheme ? shim_built_schemes(schemes, MAX_CONTENDERS) : 0;
  for (size_t i = 0; i < scheme_count; ++i)
    enter_ours(&f, shim_scheme_name(schemes[i]), schemes[i]);
  const int our_count = f.count;
  if (!enter_peers(&f)) return false;
  verify(&f, our_count);
  if (at->flags & GPU_EXACT) {
    enter_ours(&f, "plain_sum", GPU_SCHEME_DEFAULT);
    f.contenders[f.count - 1].ours.options.flags = 0;
  }
  gpu_workspace *workspace = at->style == GRAPH ? enter_with_workspace(&f) : NULL;
  enter(&f, (contender){.name = "memcpy"}, queue_memcpy);

  *measured = (result){.bytes = f.work.moved_bytes, .count = f.count};
  for (int i = 0; i < f.count; ++i) {
    f.contenders[i].to_host = at->style == HOST_RESULT;
    measured->of[i].name = f.contenders[i].name;
  }
  time_tasks(at->style, f.tasks, f.count, measured->of);
  shim_workspace_destroy(workspace);
  measured->floor = measured->of[f.count - 1].microseconds * (double)f.work.moved_bytes /
                    (2.0 * (double)f.work.in_bytes);
  return true;
}
