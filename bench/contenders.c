#include "bench/contenders.h"

#include "bench/fail.h"
#include "bench/in_kernel.h"
#include "bench/kernels.h"

static void queue_ours(void *state, cudaStream_t stream) {
  contender *c = state;
  shim_call call = c->ours;
  call.stream = stream;
  if (c->to_host) call.out = &c->on_host;
  if (shim_run(&call) != GPU_OK) die("%s: %s", c->name, shim_last_error());
}

static void queue_with_workspace(void *state, cudaStream_t stream) {
  contender *c = state;
  c->ours.options.workspace = c->workspaces[c->queued++ / c->calls_in_task % PLACEMENTS];
  queue_ours(c, stream);
}

static void queue_header(void *state, cudaStream_t stream) {
  const shim_call *call = &((const contender *)state)->ours;
  if (queue_header_sum(is_scan(&call->shape), call->in, call->out, call->shape.n, stream) != GPU_OK)
    die("the CUDA header: %s", shim_last_error());
}

static void queue_cub(void *state, cudaStream_t stream) {
  contender *c = state;
  c->cub.stream = stream;
  check_cuda(c->function(&c->cub));
  if (!c->to_host) return;
  check_cuda(cudaMemcpyAsync(&c->on_host, c->cub.out, number_types[c->cub.out_type].bytes,
                             cudaMemcpyDeviceToHost, stream));
  check_cuda(cudaStreamSynchronize(stream));
}

static void queue_memcpy(void *state, cudaStream_t stream) {
  copy yardstick = ((const contender *)state)->work->yardstick;
  queue_copy(&yardstick, stream);
}

static void queue_nothing(void *state, cudaStream_t stream) {
  (void)state;
  launch_nothing(stream);
}

static contender *enter(field *f, const char *name, void (*queue)(void *, cudaStream_t)) {
  if (f->count == MAX_CONTENDERS) die("too many contenders");
  f->contenders[f->count] = (contender){.name = name,
                                        .work = &f->work,
                                        .queue = queue,
                                        .ours = f->work.ours,
                                        .to_host = f->at->style == HOST_RESULT};
  return &f->contenders[f->count++];
}

static void enter_schemes(field *f) {
  gpu_scheme schemes[MAX_CONTENDERS];
  const size_t count = shim_built_schemes(schemes, MAX_CONTENDERS);
  shim_call call = f->work.ours;
  for (size_t i = 0; i < count; ++i) {
    gpu_plan plan;
    call.options.scheme = schemes[i];
    if (shim_describe(&call, &plan) == GPU_OK)
      enter(f, shim_scheme_name(schemes[i]), queue_ours)->ours = call;
  }
}

typedef enum { FLAT, SEGMENTS, EQUAL_SEGMENTS } arrangement;

// Every call of CUB's that can do the work, with the usual one first.
static const struct {
  int primitive;
  arrangement needs;
  const char *name;
  baseline_function function;
} peers[] = {
    {GPU_REDUCE, FLAT, "cub", baseline_reduce},
    {GPU_REDUCE, FLAT, "cub_reproducible", baseline_reproducible_reduce},
    {GPU_REDUCE, SEGMENTS, "cub", baseline_segmented_reduce},
    {GPU_REDUCE, SEGMENTS, "cub_by_key", baseline_reduce_by_key},
    {GPU_REDUCE, EQUAL_SEGMENTS, "cub_fixed_size", baseline_fixed_size_reduce},
    {GPU_ARG_REDUCE, FLAT, "cub", baseline_arg_reduce},
    {GPU_ARG_REDUCE, SEGMENTS, "cub", baseline_segmented_arg_reduce},
    {GPU_ARG_REDUCE, SEGMENTS, "cub_by_key", baseline_arg_reduce_by_key},
    {GPU_ARG_REDUCE, EQUAL_SEGMENTS, "cub_fixed_size", baseline_fixed_size_arg_reduce},
    {GPU_SCAN_INCLUSIVE, FLAT, "cub", baseline_scan},
    {GPU_SCAN_INCLUSIVE, FLAT, "cub_reproducible", baseline_reproducible_scan},
    {GPU_SCAN_INCLUSIVE, SEGMENTS, "cub", baseline_scan_by_key},
    {GPU_SCAN_INCLUSIVE, SEGMENTS, "cub_segmented", baseline_segmented_scan},
};

static bool is_arranged(const point *at, arrangement needed) {
  if (has_view(at)) return needed == EQUAL_SEGMENTS && at->view.pieces * at->view.inner == 1;
  if (needed == EQUAL_SEGMENTS) return at->shape && at->shape->kind == EQUAL;
  return (at->shape != NULL) == (needed == SEGMENTS);
}

// CUB's scratch is allocated here, outside the timing. Returns false if that fails.
static bool enter_peers(field *f) {
  for (size_t i = 0; i < sizeof(peers) / sizeof(peers[0]); ++i) {
    if (peers[i].primitive != listed_primitive(&f->at->call) || !is_arranged(f->at, peers[i].needs))
      continue;
    baseline_call call = f->work.cub;
    const cudaError_t error = peers[i].function(&call);
    if (error == cudaErrorNotSupported) continue;
    check_cuda(error);
    call.scratch = workload_memory(call.scratch_bytes);
    if (!call.scratch) return false;
    contender *c = enter(f, peers[i].name, queue_cub);
    c->function = peers[i].function;
    c->cub = call;
  }
  return true;
}

// What a graph would cost if the library had no scratch to find for it.
static void enter_with_workspace(field *f) {
  contender *c = enter(f, "with_workspace", queue_with_workspace);
  c->calls_in_task = calls_in_task(f->at->style);
  gpu_plan plan;
  if (shim_describe(&c->ours, &plan) != GPU_OK) die("%s", shim_last_error());
  const size_t stride = plan.scratch_bytes + 33 * 128;  // no power of two, to reach all of the L2
  char *memory = workload_memory(PLACEMENTS * stride);
  if (!memory) die("out of GPU memory");
  for (int i = 0; i < PLACEMENTS; ++i) {
    if (shim_workspace_create(memory + i * stride, plan.scratch_bytes, &c->workspaces[i]) != GPU_OK)
      die("%s", shim_last_error());
  }
}

static bool suits_the_header(const point *at) {
  const gpu_call *call = &at->call;
  return call->op == GPU_SUM && call->in_type == GPU_F32 && call->out_type == GPU_F32 &&
         !*at->variant && !at->shape && !has_view(at) && at->style != HOST_RESULT;
}

bool set_up_field(const point *at, field *f) {
  *f = (field){.at = at};
  if (!set_up_workload(at, &f->work)) return false;
  enter(f, "default", queue_ours);
  if (at->every_scheme) enter_schemes(f);
  f->usual_cub = f->count;
  if (!enter_peers(f)) return false;
  if (at->flags & GPU_EXACT) enter(f, "plain_sum", queue_ours)->ours.options.flags = 0;
  if (is_replayed(at->style)) enter_with_workspace(f);
  if (suits_the_header(at)) enter(f, "header", queue_header);
  if (at->style == LOOP) enter(f, "bare_launch", queue_nothing)->has_no_result = true;
  enter(f, "memcpy", queue_memcpy)->has_no_result = true;
  return true;
}

void tear_down_field(field *f) {
  for (contender *c = f->contenders; c < f->contenders + f->count; ++c) {
    for (int i = 0; i < PLACEMENTS; ++i) shim_workspace_destroy(c->workspaces[i]);
  }
}
