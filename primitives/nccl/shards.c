// A call across shards. Each rank finds the total of its own shard as a partial, in the
// accumulator's full precision. The ranks exchange the partials, and each runs the real call with
// the partials that precede its shard. Once the exchange is queued, other ranks wait for this one.
// So all that could wait for the device, or run out of memory, is done before.
#include "primitives/nccl/shards.h"

#include "primitives/families/families.h"
#include "primitives/host/call/launcher.h"
#include "primitives/host/call/plan.h"
#include "primitives/host/scratch/scratch.h"
#include "primitives/nccl/kernels.h"

_Static_assert(sizeof(gp_partial) + sizeof(uint64_t) <= sizeof(gpu_exact_sum),
               "gpuprims_nccl.h gives a workspace's size");

enum { EXCHANGE_THREADS = 256 };

static uint32_t record_bytes(const gp_call *call) {
  const size_t partial =
      call->options.flags & GPU_EXACT ? sizeof(gpu_exact_sum) : sizeof(gp_partial);
  return partial + sizeof(uint64_t);
}

// Clears the records, after a look at their marks. A result in host memory is then waited for.
static gpu_status end_exchange(gp_call *whole, const gp_shards *shards, gp_function kernel,
                               void *records, gpu_stream stream) {
  const bool scans = whole->work.scans;
  const gp_extent result = whole->facts.result;
  gp_exchange_args args = {
      .grid.length_bytes = scans ? whole->work.length_bytes : 0,
      .carry = whole->carry,
      .records = records,
      .ranks = shards->ranks,
      .record_words = record_bytes(whole) / sizeof(uint64_t),
      .out = whole->arrays.out,
      .results = scans ? whole->work.n : 1,
      .result_bytes = result.bytes,
      .number_bytes = result.alignment,
      .has_failed =
          whole->host_result ? gp_expect_host_result(whole->host_result, sizeof(bool)) : NULL};
  const gp_launch launch = {.kernel = kernel.handle,
                            .arguments = (void *[]){&args},
                            .grid = &args.grid,
                            .blocks = 1,
                            .threads = EXCHANGE_THREADS};
  GP_TRY(gp_queue_launch(whole->context, &launch, NULL, stream));
  if (!args.has_failed) return GPU_OK;
  GP_TRY(gp_wait_for_host_result(whole->host_result, true, stream));
  if (!*(volatile bool *)args.has_failed) return gp_deliver(whole);
  return GP_FAIL(GPU_ERROR_NCCL,
                 "the exchange ended without every rank's total; the communicator was aborted, or "
                 "the call was made inside an NCCL group");
}

static gpu_status exchange_and_queue(gp_call *own, gp_call *whole, const gp_shards *shards,
                                     char *records, gpu_stream stream) {
  gp_function last_kernel;
  GP_TRY(gp_look_up_own(whole->context, gp_exchange_kernel(), &last_kernel));
  const size_t bytes = record_bytes(whole);
  char *own_record = records + shards->rank * bytes;
  own->arrays.in = whole->arrays.in;  // These three are bound.
  own->arrays.second = whole->arrays.second;
  own->carry.length = whole->carry.length;
  own->carry.partial_out = own_record;
  GP_TRY(gp_queue(own));
  GP_TRY(gp_cuda(cudaMemsetAsync(own_record + bytes - sizeof(uint64_t), GP_ARRIVAL_MARK,
                                 sizeof(uint64_t), stream),
                 "marking a total"));
  const char *failure = shards->all_gather(shards->transport, records, bytes, stream);
  if (failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", failure);

  const bool reverse = whole->options.flags & GPU_REVERSE;
  const int first = reverse ? shards->rank + 1 : 0;
  const int end = whole->work.scans && !reverse ? shards->rank : shards->ranks;
  gp_carry *carry = &whole->carry;
  carry->partials = records + first * bytes;
  carry->partial_pitch = bytes;
  carry->partial_count = end - first;
  carry->partials_descend = reverse;
  GP_TRY(gp_queue(whole));
  return end_exchange(whole, shards, last_kernel, records, stream);
}

// One lease covers the kernels' scratch, as a workspace, and the exchange's records after that
// scratch.
static gpu_status run_on_one_lease(gp_call *own, gp_call *whole, const gp_shards *shards,
                                   gpu_stream stream) {
  const size_t exchanged = (size_t)record_bytes(whole) * shards->ranks;
  gpu_workspace workspace = {
      .bytes = gp_max(gp_max(whole->launch.scratch_bytes, own->launch.scratch_bytes), 16),
      .lock = PTHREAD_MUTEX_INITIALIZER};
  gp_scratch_lease lease;
  const gp_scratch_request request = {.bytes = workspace.bytes + exchanged};
  GP_TRY(gp_borrow_scratch(whole->context, request, whole->options.workspace, stream, &lease));
  workspace.memory = lease.memory;
  whole->options.workspace = own->options.workspace = &workspace;
  char *records = (char *)lease.memory + workspace.bytes;

  const gpu_status status = exchange_and_queue(own, whole, shards, records, stream);
  whole->options.workspace = own->options.workspace = NULL;
  if (status != GPU_OK) (void)cudaMemsetAsync(records, 0, exchanged, stream);
  const gpu_status returned = gp_return_scratch(&lease, stream);
  GP_TRY(status);
  return returned;
}

// Plans the same call on this rank's items alone, to give only their total. That call is never
// checked or bound, as it has no options and no memory but the whole call's.
static gpu_status plan_own_total(const gp_call *whole, gp_call *own) {
  *own = (gp_call){.name = whole->name,
                   .family = whole->family,
                   .provider = whole->provider,
                   .provider_state = whole->provider_state,
                   .op = whole->op,
                   .in_type = whole->in_type,
                   .out_type = whole->out_type,
                   .work = whole->work,
                   .arrays.in = whole->arrays.in,
                   .stream = whole->stream,
                   .is_shard = true,
                   .options = whole->options,
                   .facts = whole->facts,
                   .has_no_outputs = whole->has_no_outputs};
  return gp_make_plan(own);
}

static gpu_status check_and_run(gp_call *whole, const gp_shards *shards) {
  gp_call own;
  GP_TRY(gp_check(whole));
  GP_TRY(plan_own_total(whole, &own));
  // A reduction finds this rank's items among the partials.
  if (!whole->work.scans) whole->work.n = 0;
  GP_TRY(gp_make_plan(whole));
  GP_TRY(gp_bind(whole));
  return run_on_one_lease(&own, whole, shards, whole->stream);
}

gpu_status gpu_internal_run_sharded(const gpu_call *given, const void *in, void *out,
                                    const gpu_options *options, const gp_shards *shards,
                                    gpu_stream stream) {
  if (!shards->transport) return GP_INVALID("`comm` is NULL");
  if (shards->failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", shards->failure);
  const char *name = given->primitive == GPU_REDUCE ? "gpu_nccl_all_reduce" : "gpu_nccl_scan";
  gp_call whole = gp_call_of_op(name, in, given->in_type, out, given->out_type, given->n, given->op,
                                options, stream);
  gp_set_flat_family(&whole, given->primitive);
  whole.is_shard = true;
  const gpu_status status = check_and_run(&whole, shards);
  gp_end_call(&whole);
  return status;
}
