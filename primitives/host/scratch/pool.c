// A stream uses the allocation that it used last, in stream order. Otherwise the stream takes over
// an idle allocation, or gets a new one if none is idle. So no stream waits for another, and there
// are no more allocations of a size than there have been streams with work in flight at once.
//
// To know when an allocation is idle takes an event after each call, which is half of what the host
// adds to a launch. So a stream that keeps coming back for a small allocation keeps that allocation
// for good.
#include <stdlib.h>

#include "primitives/host/cuda/driver.h"
#include "primitives/host/scratch/sources.h"

struct gp_pool_allocation {
  void *memory;
  size_t bytes;
  bool is_numbered;
  cudaEvent_t last_use;

  // The context's lock guards these fields.
  gp_pool_allocation *next;
  unsigned long long stream_id;  // unlike a stream's address, never reused
  unsigned uses;                 // counts that stream's uses in a row
  // The stream keeps the allocation, and last_use is out of date. The flag is only ever set.
  atomic_bool is_kept;
  // The count rises under the context's lock too. Each fall follows the recording of last_use, and
  // pairs with the load in is_unborrowed().
  atomic_uint borrowers;

  pthread_mutex_t lock;  // held by the borrower whose turn it is
  bool is_clear;         // or will be, in stream order
};

static bool is_unborrowed(const gp_pool_allocation *allocation) {
  return allocation->borrowers == 0;
}

static bool suits(const gp_pool_allocation *allocation, gp_scratch_request request) {
  return allocation->bytes >= request.bytes && allocation->is_numbered == request.may_be_numbered;
}

static gp_pool_allocation *find_own(gp_context *context, unsigned long long stream_id,
                                    gp_scratch_request request) {
  gp_pool_allocation *allocation = context->pool;
  while (allocation && !(allocation->stream_id == stream_id && suits(allocation, request)))
    allocation = allocation->next;
  return allocation;
}

// The pool is in order of size, so the first idle allocation that will do is the smallest.
static gp_pool_allocation *find_idle(gp_context *context, gp_scratch_request request) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  gp_pool_allocation *allocation = context->pool;
  while (allocation &&
         !(suits(allocation, request) && !allocation->is_kept && is_unborrowed(allocation) &&
           cudaEventQuery(allocation->last_use) == cudaSuccess)) {
    allocation = allocation->next;
  }
  gp_restore_capture(mode);
  return allocation;
}

static void keep_if_earned(gp_context *context, gp_pool_allocation *allocation) {
  if (allocation->is_kept || ++allocation->uses < GP_USES_TO_KEEP ||
      allocation->bytes > GP_MAX_KEPT_BYTES || context->kept_allocations == GP_MAX_KEPT_ALLOCATIONS)
    return;
  allocation->is_kept = true;
  ++context->kept_allocations;
}

static gp_pool_allocation *claim(gp_context *context, unsigned long long stream_id,
                                 gp_scratch_request request) {
  pthread_mutex_lock(&context->lock);
  gp_pool_allocation *allocation = find_own(context, stream_id, request);
  if (!allocation) allocation = find_idle(context, request);
  if (allocation) {
    if (allocation->stream_id != stream_id) allocation->uses = 0;
    allocation->stream_id = stream_id;
    keep_if_earned(context, allocation);
    ++allocation->borrowers;
  }
  pthread_mutex_unlock(&context->lock);
  return allocation;
}

static gpu_status equip(gp_context *context, gp_pool_allocation *allocation) {
  const gp_errand errand = gp_begin_errand(context);
  const cudaError_t error = cudaEventCreateWithFlags(&allocation->last_use, cudaEventDisableTiming);
  gp_end_errand(errand);
  GP_TRY(gp_cuda(error, "creating an event"));
  const gpu_status status = gp_allocate(context, allocation->bytes, &allocation->memory);
  if (status != GPU_OK) (void)cudaEventDestroy(allocation->last_use);
  return status;
}

static gpu_status add_claimed(gp_context *context, unsigned long long stream_id,
                              gp_scratch_request request, gp_pool_allocation **added) {
  gp_pool_allocation *allocation = malloc(sizeof(*allocation));
  if (!allocation) return GP_OUT_OF_HOST_MEMORY;
  *allocation = (gp_pool_allocation){.bytes = gp_round_scratch(request.bytes, GP_MIN_SCRATCH_BYTES),
                                     .is_numbered = request.may_be_numbered,
                                     .stream_id = stream_id,
                                     .borrowers = 1,
                                     .lock = PTHREAD_MUTEX_INITIALIZER};
  const gpu_status status = equip(context, allocation);
  if (status != GPU_OK) {
    free(allocation);
    return status;
  }
  pthread_mutex_lock(&context->lock);
  gp_pool_allocation **link = &context->pool;
  while (*link && (*link)->bytes < allocation->bytes) link = &(*link)->next;
  allocation->next = *link;
  *added = *link = allocation;
  pthread_mutex_unlock(&context->lock);
  return GPU_OK;
}

static void let_go(gp_pool_allocation *allocation) {
  pthread_mutex_unlock(&allocation->lock);
  --allocation->borrowers;  // the last touch, as the allocation may now be freed
}

// The event comes first because recording it refuses a stream of another context. The memset would
// accept such a stream, and nothing could then tell when the memset had run.
static cudaError_t start_clearing(const gp_pool_allocation *allocation, gpu_stream stream) {
  return cudaEventRecord(allocation->last_use, stream)
             ?: cudaMemsetAsync(allocation->memory, 0, allocation->bytes, stream);
}

gpu_status gp_borrow_from_pool(gp_context *context, gp_scratch_request request, gpu_stream stream,
                               gp_scratch_lease *lease) {
  unsigned long long stream_id = 0;
  GP_TRY(gp_from_driver(gp_driver.get_stream_id(stream, &stream_id), "examining `stream`"));
  gp_pool_allocation *allocation = claim(context, stream_id, request);
  if (!allocation) GP_TRY(add_claimed(context, stream_id, request, &allocation));

  pthread_mutex_lock(&allocation->lock);
  const cudaError_t error = allocation->is_clear ? cudaSuccess : start_clearing(allocation, stream);
  if (error != cudaSuccess) {
    let_go(allocation);
    return gp_cuda(error, "clearing scratch");
  }
  allocation->is_clear = true;
  *lease = (gp_scratch_lease){.memory = allocation->memory,
                              .numbered_bytes = allocation->is_numbered ? allocation->bytes : 0,
                              .allocation = allocation};
  return GPU_OK;
}

gpu_status gp_return_to_pool(gp_pool_allocation *allocation, gpu_stream stream) {
  const cudaError_t error =
      allocation->is_kept ? cudaSuccess : cudaEventRecord(allocation->last_use, stream);
  let_go(allocation);
  return gp_cuda(error, "recording the use of scratch");
}

// Takes all unborrowed allocations at once, because other threads could add allocations as fast as
// they are freed.
static gp_pool_allocation *remove_unborrowed(gp_context *context) {
  gp_pool_allocation *removed = NULL;
  pthread_mutex_lock(&context->lock);
  for (gp_pool_allocation **link = &context->pool, *allocation; (allocation = *link);) {
    if (is_unborrowed(allocation)) {
      *link = allocation->next;
      context->kept_allocations -= allocation->is_kept;
      allocation->next = removed;
      removed = allocation;
    } else {
      link = &allocation->next;
    }
  }
  pthread_mutex_unlock(&context->lock);
  return removed;
}

// cudaFree() waits for whatever still uses the allocation. To wait for the device beforehand would
// ruin any capture that another thread has under way.
gpu_status gp_release_pool(gp_context *context) {
  gpu_status status = GPU_OK;
  for (gp_pool_allocation *allocation = remove_unborrowed(context), *next; allocation;
       allocation = next) {
    next = allocation->next;
    const gpu_status freed = gp_free(context, allocation->memory, allocation->bytes);
    if (status == GPU_OK) status = freed;
    (void)cudaEventDestroy(allocation->last_use);
    free(allocation);
  }
  return status;
}
