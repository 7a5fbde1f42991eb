// A call across shards: each rank reduces its own to a partial, in the accumulator's full
// precision, the ranks exchange those, and each runs the real call with the partials that precede
// it. Once the exchange is queued other ranks wait for this one, so all that could wait for the
// device, or run out, is done before.
#include "primitives/nccl/shards.h"

#include "primitives/describe.h"
#include "primitives/host/buffers.h"
#include "primitives/host/check.h"
#include "primitives/host/plan.h"
#include "primitives/host/run.h"
#include "primitives/host/scratch.h"
#include "primitives/operators/rules.h"
#include "primitives/reduce/reduce.h"

_Static_assert(sizeof(gp_partial) <= sizeof(gpu_exact_sum),
               "gpuprims_nccl.h gives a workspace's size");

static size_t partial_bytes(const gp_call *call) {
  return call->options.flags & GPU_EXACT ? sizeof(gpu_exact_sum) : sizeof(gp_partial);
}

static gpu_status exchange_and_queue(gp_call *own, gp_call *whole, const gp_shards *shards,
                                     char *all, gpu_stream stream) {
  const size_t bytes = partial_bytes(whole);
  own->operands.source.in = whole->operands.source.in;  // these are bound
  own->operands.source.second = whole->operands.source.second;
  own->operands.carry.length = whole->operands.carry.length;
  own->operands.carry.partial_out = all + shards->rank * bytes;
  GP_TRY(gp_queue(own, stream));
  const char *failure = shards->all_gather(shards->transport, all, bytes, stream);
  if (failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", failure);

  const bool reverse = whole->options.flags & GPU_REVERSE;
  const int first = reverse ? shards->rank + 1 : 0;
  const int end = gp_is_scan(whole->shape.primitive) && !reverse ? shards->rank : shards->ranks;
  whole->operands.carry.partials = all + first * bytes;
  whole->operands.carry.partial_count = end - first;
  whole->operands.carry.partials_descend = reverse;
  return gp_queue(whole, stream);
}

// One loan covers the kernels' scratch, as a workspace, and the exchange after it.
static gpu_status run_on_one_loan(gp_call *own, gp_call *whole, const gp_shards *shards,
                                  gpu_stream stream) {
  const size_t exchanged = partial_bytes(whole) * shards->ranks;
  gpu_workspace workspace = {
      .bytes = gp_max(gp_max(whole->launch.scratch_bytes, own->launch.scratch_bytes), 16),
      .lock = PTHREAD_MUTEX_INITIALIZER};
  gp_loan loan;
  const gp_need need = {.bytes = workspace.bytes + exchanged};
  GP_TRY(gp_borrow_scratch(whole->context, need, whole->options.workspace, stream, &loan));
  workspace.memory = loan.memory;
  whole->options.workspace = own->options.workspace = &workspace;
  char *all = (char *)loan.memory + workspace.bytes;

  const gpu_status status = exchange_and_queue(own, whole, shards, all, stream);
  whole->options.workspace = own->options.workspace = NULL;
  const cudaError_t cleared = cudaMemsetAsync(all, 0, exchanged, stream);
  const gpu_status returned = gp_return_scratch(&loan, stream);
  GP_TRY(status);
  GP_TRY(returned);
  return gp_cuda(cleared, "clearing scratch");
}

// The reduction of this rank's items, which even an operator for scans alone has. It is never
// checked or bound, as it has no options and no memory but the whole call's.
static gpu_status plan_own_total(const gp_call *whole, gp_call *own, gpu_stream stream) {
  *own = (gp_call){.family = gp_is_scan(whole->shape.primitive) ? &gp_reduce : whole->family,
                   .name = whole->name,
                   .shape = whole->shape,
                   .is_shard = true,
                   .operands.source.in = whole->operands.source.in,
                   .options = whole->options,
                   .program = whole->program,
                   .keeps_order = whole->keeps_order};
  own->shape.primitive = GPU_REDUCE;
  return gp_make_plan(own, stream);
}

static gpu_status check_and_run(gp_call *whole, const gpu_options *options, const gp_shards *shards,
                                gpu_stream stream) {
  gp_call own;
  GP_TRY(gp_check(whole, options));
  GP_TRY(gp_check_second_is_given(&whole->shape, &whole->options));
  GP_TRY(plan_own_total(whole, &own, stream));
  // A reduction finds this rank's items among the partials.
  if (!gp_is_scan(whole->shape.primitive)) whole->shape.n = 0;
  GP_TRY(gp_make_plan(whole, stream));

  gpu_status status = gp_bind(whole, stream);
  if (status == GPU_OK) status = run_on_one_loan(&own, whole, shards, stream);
  gp_unbind(whole);
  return status;
}

gpu_status gpu_internal_run_sharded(const gpu_call *shape, const void *in, void *out,
                                    const gpu_options *options, const gp_shards *shards,
                                    gpu_stream stream) {
  if (!shards->transport) return GP_INVALID("`comm` is NULL");
  if (shards->failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", shards->failure);
  gp_call whole = {.name = gp_is_scan(shape->primitive) ? "gpu_nccl_scan" : "gpu_nccl_all_reduce",
                   .is_shard = true,
                   .operands = {.source.in = in, .sink.out = out}};
  GP_TRY(gp_read_shape(&whole, shape));
  const gpu_status status = check_and_run(&whole, options, shards, stream);
  gp_leave_program(whole.program);
  return status;
}
