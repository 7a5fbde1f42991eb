// A stream uses the block that it used last, in stream order. Failing that it takes over an idle
// block, and failing that it gets a new one. So no stream waits for another, and there are no more
// blocks of a size than there have been streams with work in flight at once.
//
// To know when a block is idle takes an event after each call, which is half of what the host adds
// to a launch. So a stream that keeps coming back for a small block gets it for good.
#include "primitives/host/pool.h"

#include <stdlib.h>

#include "primitives/host/allocation.h"
#include "primitives/host/driver.h"

struct gp_pool_block {
  void *memory;
  size_t bytes;
  bool is_numbered;
  cudaEvent_t last_use;

  // Under the context's lock.
  gp_pool_block *next;
  unsigned long long stream_id;  // unlike a stream's address, never reused
  unsigned uses;                 // by that stream, in a row
  atomic_bool is_kept;           // by that stream, and last_use is out of date; only ever set
  // Rises under that lock too. Each fall follows the recording of last_use, and pairs with the
  // load in is_unborrowed().
  atomic_uint borrowers;

  pthread_mutex_t lock;  // held by the borrower whose turn it is
  bool is_clear;         // or will be, in stream order
};

static bool is_unborrowed(const gp_pool_block *block) { return block->borrowers == 0; }

static bool suits(const gp_pool_block *block, gp_need need) {
  return block->bytes >= need.bytes && block->is_numbered == need.may_be_numbered;
}

static gp_pool_block *find_own(gp_context *context, unsigned long long stream_id, gp_need need) {
  gp_pool_block *block = context->pool;
  while (block && !(block->stream_id == stream_id && suits(block, need))) block = block->next;
  return block;
}

// The pool is in order of size, so this is the smallest that will do.
static gp_pool_block *find_idle(gp_context *context, gp_need need) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  gp_pool_block *block = context->pool;
  while (block && !(suits(block, need) && !block->is_kept && is_unborrowed(block) &&
                    cudaEventQuery(block->last_use) == cudaSuccess)) {
    block = block->next;
  }
  gp_restore_capture(mode);
  return block;
}

static void keep_if_earned(gp_context *context, gp_pool_block *block) {
  if (block->is_kept || ++block->uses < GP_USES_TO_KEEP || block->bytes > GP_MAX_KEPT_BYTES ||
      context->kept_blocks == GP_MAX_KEPT_BLOCKS)
    return;
  block->is_kept = true;
  ++context->kept_blocks;
}

static gp_pool_block *claim(gp_context *context, unsigned long long stream_id, gp_need need) {
  pthread_mutex_lock(&context->lock);
  gp_pool_block *block = find_own(context, stream_id, need);
  if (!block) block = find_idle(context, need);
  if (block) {
    if (block->stream_id != stream_id) block->uses = 0;
    block->stream_id = stream_id;
    keep_if_earned(context, block);
    ++block->borrowers;
  }
  pthread_mutex_unlock(&context->lock);
  return block;
}

static gpu_status equip(gp_context *context, gp_pool_block *block) {
  const gp_errand errand = gp_begin_errand(context);
  const cudaError_t error = cudaEventCreateWithFlags(&block->last_use, cudaEventDisableTiming);
  gp_end_errand(errand);
  GP_TRY(gp_cuda(error, "creating an event"));
  const gpu_status status = gp_allocate(context, block->bytes, &block->memory);
  if (status != GPU_OK) (void)cudaEventDestroy(block->last_use);
  return status;
}

static gpu_status add_claimed(gp_context *context, unsigned long long stream_id, gp_need need,
                              gp_pool_block **added) {
  gp_pool_block *block = malloc(sizeof(*block));
  if (!block) return GP_OUT_OF_HOST_MEMORY;
  *block = (gp_pool_block){.bytes = gp_round_scratch(need.bytes, GP_MIN_SCRATCH_BYTES),
                           .is_numbered = need.may_be_numbered,
                           .stream_id = stream_id,
                           .borrowers = 1,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
  const gpu_status status = equip(context, block);
  if (status != GPU_OK) {
    free(block);
    return status;
  }
  pthread_mutex_lock(&context->lock);
  gp_pool_block **link = &context->pool;
  while (*link && (*link)->bytes < block->bytes) link = &(*link)->next;
  block->next = *link;
  *added = *link = block;
  pthread_mutex_unlock(&context->lock);
  return GPU_OK;
}

static void let_go(gp_pool_block *block) {
  pthread_mutex_unlock(&block->lock);
  --block->borrowers;  // the last touch, as the block may now be freed
}

// The event comes first because it refuses a stream of another context. The memset would take one,
// and nothing could then tell when it had run.
static cudaError_t start_clearing(const gp_pool_block *block, gpu_stream stream) {
  return cudaEventRecord(block->last_use, stream)
             ?: cudaMemsetAsync(block->memory, 0, block->bytes, stream);
}

gpu_status gp_borrow_from_pool(gp_context *context, gp_need need, gpu_stream stream,
                               gp_loan *loan) {
  unsigned long long stream_id = 0;
  GP_TRY(gp_from_driver(gp_driver.get_stream_id(stream, &stream_id), "examining `stream`"));
  gp_pool_block *block = claim(context, stream_id, need);
  if (!block) GP_TRY(add_claimed(context, stream_id, need, &block));

  pthread_mutex_lock(&block->lock);
  const cudaError_t error = block->is_clear ? cudaSuccess : start_clearing(block, stream);
  if (error != cudaSuccess) {
    let_go(block);
    return gp_cuda(error, "clearing scratch");
  }
  block->is_clear = true;
  *loan = (gp_loan){.memory = block->memory,
                    .numbered_bytes = block->is_numbered ? block->bytes : 0,
                    .block = block};
  return GPU_OK;
}

gpu_status gp_return_to_pool(gp_pool_block *block, gpu_stream stream) {
  const cudaError_t error = block->is_kept ? cudaSuccess : cudaEventRecord(block->last_use, stream);
  let_go(block);
  return gp_cuda(error, "recording the use of scratch");
}

// Takes them all at once: other threads could add blocks as fast as they are freed.
static gp_pool_block *remove_unborrowed(gp_context *context) {
  gp_pool_block *removed = NULL;
  pthread_mutex_lock(&context->lock);
  for (gp_pool_block **link = &context->pool, *block; (block = *link);) {
    if (is_unborrowed(block)) {
      *link = block->next;
      context->kept_blocks -= block->is_kept;
      block->next = removed;
      removed = block;
    } else {
      link = &block->next;
    }
  }
  pthread_mutex_unlock(&context->lock);
  return removed;
}

// cudaFree() waits for whatever still uses the block. To wait for the device beforehand would ruin
// any capture that another thread has under way.
gpu_status gp_release_pool(gp_context *context) {
  gpu_status status = GPU_OK;
  for (gp_pool_block *block = remove_unborrowed(context), *next; block; block = next) {
    next = block->next;
    const gpu_status freed = gp_free(context, block->memory, block->bytes);
    if (status == GPU_OK) status = freed;
    (void)cudaEventDestroy(block->last_use);
    free(block);
  }
  return status;
}
