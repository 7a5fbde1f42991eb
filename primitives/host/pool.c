// The library's own scratch. A stream keeps the blocks it has used, so repeated calls cost a
// lookup. CUDA does not say when a stream is destroyed, so the number of blocks is fixed instead:
// once all are claimed a stream takes over another's, queued behind the event of that block's last
// use.
#include "primitives/host/scratch.h"

static gp_pool_block *find_own(gp_context *context, unsigned long long stream_id, size_t bytes) {
  for (int i = 0; i < GP_POOL_BLOCKS; ++i) {
    gp_pool_block *block = &context->pool[i];
    if (block->owner == stream_id && block->claimed_bytes >= bytes) return block;
  }
  return NULL;
}

// Best is unclaimed, then big enough and idle, then big enough.
static int merit(const gp_pool_block *block, size_t bytes) {
  if (block->claimed_bytes == 0) return 3;
  if (block->claimed_bytes < bytes) return 0;
  return cudaEventQuery(block->last_use) == cudaSuccess ? 2 : 1;
}

static gpu_status claim_another(gp_context *context, size_t bytes, gp_pool_block **claimed) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  gp_pool_block *best = context->pool;
  int best_merit = merit(best, bytes);
  for (gp_pool_block *block = best + 1; block < context->pool + GP_POOL_BLOCKS; ++block) {
    const int block_merit = merit(block, bytes);
    if (block_merit > best_merit ||
        (block_merit == best_merit && block->last_claim < best->last_claim)) {
      best = block;
      best_merit = block_merit;
    }
  }
  const cudaError_t error = best->last_use
                                ? cudaSuccess
                                : cudaEventCreateWithFlags(&best->last_use, cudaEventDisableTiming);
  gp_restore_capture(mode);
  *claimed = best;
  return gp_cuda(error, "creating an event");
}

static gpu_status claim(gp_context *context, unsigned long long stream_id, size_t bytes,
                        gp_pool_block **claimed) {
  pthread_mutex_lock(&context->lock);
  gp_pool_block *block = find_own(context, stream_id, bytes);
  const gpu_status status = block ? GPU_OK : claim_another(context, bytes, &block);
  if (status == GPU_OK) {
    block->owner = stream_id;
    block->claimed_bytes = gp_max(block->claimed_bytes, gp_round_scratch(bytes));
    block->last_claim = ++context->claims;
  }
  pthread_mutex_unlock(&context->lock);
  *claimed = block;
  return status;
}

static gpu_status empty_block(gp_context *context, gp_pool_block *block) {
  if (!block->memory) return GPU_OK;
  GP_TRY(gp_cuda(cudaEventSynchronize(block->last_use), "waiting to free scratch"));
  const gpu_status status = gp_free_scratch(context, block->memory, block->bytes);
  block->memory = NULL;
  block->bytes = 0;
  return status;
}

// A claim is only advice, as another thread may claim the same block before this one locks it.
// What makes the block safe to use is decided here, under its own lock.
static gpu_status make_ready(gp_context *context, gp_pool_block *block, size_t bytes,
                             gpu_stream stream, unsigned long long stream_id) {
  if (block->bytes < bytes) {
    const enum cudaStreamCaptureMode mode = gp_relax_capture();
    gpu_status status = empty_block(context, block);
    if (status == GPU_OK) {
      status = gp_allocate_scratch(context, gp_round_scratch(bytes), stream, &block->memory);
    }
    gp_restore_capture(mode);
    GP_TRY(status);
    block->bytes = gp_round_scratch(bytes);
  } else if (block->last_stream != stream_id) {
    GP_TRY(gp_cuda(cudaStreamWaitEvent(stream, block->last_use, 0), "taking over scratch"));
  }
  block->last_stream = stream_id;
  return GPU_OK;
}

gpu_status gp_borrow_from_pool(gp_context *context, size_t bytes, gpu_stream stream,
                               gp_loan *loan) {
  unsigned long long stream_id = 0;  // unlike a stream's address, never reused
  GP_TRY(gp_cuda(cudaStreamGetId(stream, &stream_id), "examining `stream`"));
  gp_pool_block *block = NULL;
  GP_TRY(claim(context, stream_id, bytes, &block));

  pthread_mutex_lock(&block->lock);
  const gpu_status status = make_ready(context, block, bytes, stream, stream_id);
  if (status != GPU_OK) {
    pthread_mutex_unlock(&block->lock);
    return status;
  }
  *loan = (gp_loan){.memory = block->memory, .lock = &block->lock, .last_use = block->last_use};
  return GPU_OK;
}

gpu_status gp_release_pool(gp_context *context) {
  for (int i = 0; i < GP_POOL_BLOCKS; ++i) {
    gp_pool_block *block = &context->pool[i];
    pthread_mutex_lock(&context->lock);
    block->claimed_bytes = 0;
    pthread_mutex_unlock(&context->lock);

    pthread_mutex_lock(&block->lock);
    const gpu_status status = empty_block(context, block);
    pthread_mutex_unlock(&block->lock);
    GP_TRY(status);
  }
  return GPU_OK;
}
