// A call across shards: each rank reduces its own to a partial, in the accumulator's full
// precision, the ranks exchange those, and each runs the real call with the partials that precede
// it. Once the exchange is queued other ranks wait for this one, so all that could wait for the
// device, or run out, is done before.
#include "primitives/shards.h"

#include "primitives/host/call.h"
#include "primitives/host/scratch.h"

static gpu_status exchange_and_run(gp_call *partial, gp_call *whole, const gp_shards *shards,
                                   char *all, gpu_stream stream) {
  const size_t bytes = gp_partial_bytes(whole);
  partial->out = all + shards->rank * bytes;
  GP_TRY(gp_run_checked(partial, stream));
  const char *failure = shards->all_gather(shards->transport, all, bytes, stream);
  if (failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", failure);

  const bool reverse = whole->options.flags & GPU_REVERSE;
  const size_t first = reverse ? shards->rank + 1 : 0;
  whole->partials = all + first * bytes;
  whole->partial_count = (gp_is_scan(whole) && !reverse ? shards->rank : shards->ranks) - first;
  if (!gp_is_scan(whole)) whole->shape.n = 0;  // this rank's items are among the partials
  return gp_run_checked(whole, stream);
}

static gpu_status run_rehearsed(gp_call whole, const gp_plan *whole_plan, const gp_shards *shards,
                                gpu_stream stream) {
  gp_call partial = whole;
  partial.shape.primitive = GPU_REDUCE;
  partial.options.flags &= ~(uint32_t)GPU_REVERSE;
  partial.options.init = NULL;
  partial.writes_partial = true;
  gp_plan partial_plan;
  GP_TRY(gp_make_plan(&partial, stream, &partial_plan));

  // One loan covers the kernels' scratch, as a workspace, and the exchange after it.
  const size_t exchanged = gp_partial_bytes(&whole) * shards->ranks;
  gpu_workspace workspace = {
      .bytes =
          gp_max(gp_max(whole_plan->launch.scratch_bytes, partial_plan.launch.scratch_bytes), 16),
      .lock = PTHREAD_MUTEX_INITIALIZER};
  gp_loan loan;
  GP_TRY(gp_borrow_scratch(whole_plan->context, workspace.bytes + exchanged,
                           whole.options.workspace, stream, &loan));
  workspace.memory = loan.memory;
  whole.options.workspace = partial.options.workspace = &workspace;
  char *all = (char *)loan.memory + workspace.bytes;

  const gpu_status status = exchange_and_run(&partial, &whole, shards, all, stream);
  const cudaError_t cleared = cudaMemsetAsync(all, 0, exchanged, stream);
  const gpu_status returned = gp_return_scratch(&loan, stream);
  GP_TRY(status);
  GP_TRY(returned);
  return gp_cuda(cleared, "clearing scratch");
}

gpu_status gpu_internal_run_sharded(const gpu_call *shape, const void *in, void *out,
                                    const gpu_options *options, const gp_shards *shards,
                                    gpu_stream stream) {
  if (!shards->transport) return GP_INVALID("`comm` is NULL");
  if (shards->failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", shards->failure);
  gp_call whole = {.shape = *shape, .in = in, .out = out};
  GP_TRY(gp_check(&whole, options));
  gp_plan plan;
  GP_TRY(gp_rehearse(&whole, stream, &plan));
  const gpu_status status = run_rehearsed(whole, &plan, shards, stream);
  gp_return_host_result(plan.context, whole.host_result);
  return status;
}
