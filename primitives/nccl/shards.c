// A call across shards: each rank finds the total of its own as a partial, in the accumulator's
// full precision, the ranks exchange those, and each runs the real call with the partials that
// precede it. Once the exchange is queued other ranks wait for this one, so all that could wait for
// the device, or run out, is done before.
#include "primitives/nccl/shards.h"

#include "primitives/describe.h"
#include "primitives/host/buffers.h"
#include "primitives/host/check.h"
#include "primitives/host/launcher.h"
#include "primitives/host/plan.h"
#include "primitives/host/run.h"
#include "primitives/host/scratch.h"
#include "primitives/nccl/kernels.h"
#include "primitives/operators/rules.h"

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
  const bool scans = gp_is_scan(whole->shape.primitive);
  const gp_extent result = gp_result_of(whole);
  gp_exchange_args args = {
      .grid.length_bytes = scans ? gp_length_bytes(&whole->options) : 0,
      .carry = whole->operands.carry,
      .records = records,
      .ranks = shards->ranks,
      .record_words = record_bytes(whole) / sizeof(uint64_t),
      .out = whole->operands.sink.out,
      .results = scans ? whole->shape.n : 1,
      .result_bytes = result.bytes,
      .number_bytes = result.alignment,
      .has_failed =
          whole->host_result ? gp_expect_host_result(whole->host_result, sizeof(bool)) : NULL};
  const gp_launch launch = {.kernel = kernel.handle,
                            .arguments = (void *[]){&args},
                            .scratch_argument = (void *)&args.grid.scratch,
                            .blocks = 1,
                            .threads = EXCHANGE_THREADS};
  GP_TRY(gp_queue_launch(whole->context, &launch, NULL, stream));
  if (!args.has_failed) return GPU_OK;
  GP_TRY(gp_wait_for_host_result(whole->host_result, true, stream));
  if (!*(volatile bool *)args.has_failed) return gp_deliver(whole, stream);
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
  own->operands.source = whole->operands.source;  // these are bound
  own->operands.carry.length = whole->operands.carry.length;
  own->operands.carry.partial_out = own_record;
  GP_TRY(gp_queue(own, stream));
  GP_TRY(gp_cuda(cudaMemsetAsync(own_record + bytes - sizeof(uint64_t), GP_ARRIVAL_MARK,
                                 sizeof(uint64_t), stream),
                 "marking a total"));
  const char *failure = shards->all_gather(shards->transport, records, bytes, stream);
  if (failure) return GP_FAIL(GPU_ERROR_NCCL, "%s", failure);

  const bool reverse = whole->options.flags & GPU_REVERSE;
  const int first = reverse ? shards->rank + 1 : 0;
  const int end = gp_is_scan(whole->shape.primitive) && !reverse ? shards->rank : shards->ranks;
  gp_carry *carry = &whole->operands.carry;
  carry->partials = records + first * bytes;
  carry->partial_pitch = bytes;
  carry->partial_count = end - first;
  carry->partials_descend = reverse;
  GP_TRY(gp_queue(whole, stream));
  return end_exchange(whole, shards, last_kernel, records, stream);
}

// One loan covers the kernels' scratch, as a workspace, and the exchange after it.
static gpu_status run_on_one_loan(gp_call *own, gp_call *whole, const gp_shards *shards,
                                  gpu_stream stream) {
  const size_t exchanged = (size_t)record_bytes(whole) * shards->ranks;
  gpu_workspace workspace = {
      .bytes = gp_max(gp_max(whole->launch.scratch_bytes, own->launch.scratch_bytes), 16),
      .lock = PTHREAD_MUTEX_INITIALIZER};
  gp_loan loan;
  const gp_need need = {.bytes = workspace.bytes + exchanged};
  GP_TRY(gp_borrow_scratch(whole->context, need, whole->options.workspace, stream, &loan));
  workspace.memory = loan.memory;
  whole->options.workspace = own->options.workspace = &workspace;
  char *records = (char *)loan.memory + workspace.bytes;

  const gpu_status status = exchange_and_queue(own, whole, shards, records, stream);
  whole->options.workspace = own->options.workspace = NULL;
  if (status != GPU_OK) (void)cudaMemsetAsync(records, 0, exchanged, stream);
  const gpu_status returned = gp_return_scratch(&loan, stream);
  GP_TRY(status);
  return returned;
}

// The same call on this rank's items alone, which gives only their total. It is never checked or
// bound, as it has no options and no memory but the whole call's.
static gpu_status plan_own_total(const gp_call *whole, gp_call *own, gpu_stream stream) {
  *own = (gp_call){.family = whole->family,
                   .name = whole->name,
                   .shape = whole->shape,
                   .is_shard = true,
                   .operands.source.in = whole->operands.source.in,
                   .options = whole->options,
                   .program = whole->program,
                   .keeps_order = whole->keeps_order,
                   .is_empty = whole->is_empty};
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
