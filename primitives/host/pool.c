// A stream uses the block that it used last, in stream order. Failing that it takes over an idle
// block, and failing that it gets a new one. So no stream waits for another, and there are no more
// blocks of a size than there have been streams with work in flight at once.
#include "primitives/host/pool.h"

#include <stdlib.h>

#include "primitives/host/allocation.h"

struct gp_pool_block {
  void *memory;
  size_t bytes;
  cudaEvent_t last_use;

  // Under the context's lock.
  gp_pool_block *next;
  unsigned long long stream_id;  // unlike a stream's address, never reused
  // Rises under that lock too. Each fall follows the recording of last_use, and pairs with the
  // load in is_unborrowed().
  atomic_uint borrowers;

  pthread_mutex_t lock;  // held by the borrower whose turn it is
  bool is_clear;         // or will be, in stream order
};

static bool is_unborrowed(const gp_pool_block *block) { return block->borrowers == 0; }

static gp_pool_block *find_own(gp_context *context, unsigned long long stream_id, size_t bytes) {
  gp_pool_block *block = context->pool;
  while (block && !(block->stream_id == stream_id && block->bytes >= bytes)) block = block->next;
  return block;
}

// The pool is in order of size, so this is the smallest that will do.
static gp_pool_block *find_idle(gp_context *context, size_t bytes) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  gp_pool_block *block = context->pool;
  while (block && !(block->bytes >= bytes && is_unborrowed(block) &&
                    cudaEventQuery(block->last_use) == cudaSuccess)) {
    block = block->next;
  }
  gp_restore_capture(mode);
  return block;
}

static gp_pool_block *claim(gp_context *context, unsigned long long stream_id, size_t bytes) {
  pthread_mutex_lock(&context->lock);
  gp_pool_block *block = find_own(context, stream_id, bytes);
  if (!block) block = find_idle(context, bytes);
  if (block) {
    block->stream_id = stream_id;
    ++block->borrowers;
  }
  pthread_mutex_unlock(&context->lock);
  return block;
}

static gpu_status equip(gp_context *context, gp_pool_block *block) {
  GP_TRY(gp_cuda(cudaEventCreateWithFlags(&block->last_use, cudaEventDisableTiming),
                 "creating an event"));
  const gpu_status status = gp_allocate(context, block->bytes, &block->memory);
  if (status != GPU_OK) (void)cudaEventDestroy(block->last_use);
  return status;
}

static gpu_status add_claimed(gp_context *context, unsigned long long stream_id, size_t bytes,
                              gp_pool_block **added) {
  gp_pool_block *block = malloc(sizeof(*block));
  if (!block) return GP_FAIL(GPU_ERROR_OUT_OF_MEMORY, "out of host memory");
  *block = (gp_pool_block){.bytes = gp_round_scratch(bytes, GP_MIN_SCRATCH_BYTES),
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

gpu_status gp_borrow_from_pool(gp_context *context, size_t bytes, gpu_stream stream,
                               gp_pool_block **borrowed, void **memory) {
  unsigned long long stream_id = 0;
  GP_TRY(gp_cuda(cudaStreamGetId(stream, &stream_id), "examining `stream`"));
  gp_pool_block *block = claim(context, stream_id, bytes);
  if (!block) GP_TRY(add_claimed(context, stream_id, bytes, &block));

  pthread_mutex_lock(&block->lock);
  const cudaError_t error =
      block->is_clear ? cudaSuccess : cudaMemsetAsync(block->memory, 0, block->bytes, stream);
  if (error != cudaSuccess) {
    let_go(block);
    return gp_cuda(error, "clearing scratch");
  }
  block->is_clear = true;
  *borrowed = block;
  *memory = block->memory;
  return GPU_OK;
}

gpu_status gp_return_to_pool(gp_pool_block *block, gpu_stream stream) {
  const cudaError_t error = cudaEventRecord(block->last_use, stream);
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
      block->next = removed;
      removed = block;
    } else {
      link = &block->next;
    }
  }
  pthread_mutex_unlock(&context->lock);
  return removed;
}

static gpu_status unequip(gp_context *context, const gp_pool_block *block) {
  GP_TRY(gp_cuda(cudaEventSynchronize(block->last_use), "waiting to free scratch"));
  (void)cudaEventDestroy(block->last_use);
  return gp_free(context, block->memory, block->bytes);
}

gpu_status gp_release_pool(gp_context *context) {
  gpu_status status = GPU_OK;
  for (gp_pool_block *block = remove_unborrowed(context), *next; block; block = next) {
    next = block->next;
    if (status == GPU_OK) status = unequip(context, block);
    free(block);
  }
  return status;
}
