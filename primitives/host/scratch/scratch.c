#include "primitives/host/scratch/scratch.h"

#include <stdlib.h>

#include "primitives/host/cuda/memory.h"
#include "primitives/host/scratch/host_result.h"

static size_t front_bytes(size_t of_workspace) {
  const size_t share = of_workspace / GP_WORKSPACE_PER_FRONT;
  return gp_max(GP_MIN_SCRATCH_BYTES, share - share % sizeof(gp_scratch));
}

size_t gp_workspace_bytes_to_number(size_t bytes) {
  const size_t share = gp_divide_up(bytes, GP_WORKSPACE_PER_FRONT - 1);
  return bytes + gp_max(GP_MIN_SCRATCH_BYTES, gp_divide_up(share, 16) * 16);
}

static gpu_status borrow_from_workspace(gp_scratch_request request, gpu_workspace *workspace,
                                        gpu_stream stream, gp_scratch_lease *lease) {
  if (workspace->bytes < request.bytes) {
    return GP_INVALID(
        "options.workspace has %zu bytes and the call needs %zu; size it with gpu_describe()",
        workspace->bytes, request.bytes);
  }
  const size_t front = front_bytes(workspace->bytes);
  char *numbered = (char *)workspace->memory + front;
  const size_t numbered_bytes = (workspace->bytes - gp_min(front, workspace->bytes)) / 16 * 16;
  const bool is_numbered = request.may_be_numbered && request.bytes <= numbered_bytes;
  pthread_mutex_lock(&workspace->lock);
  // A call that needs more zeros than the front has starts the numbering afresh. The host cannot
  // tell that there is no need, as a graph may have used the workspace.
  const cudaError_t error = !is_numbered && request.bytes > front
                                ? cudaMemsetAsync(numbered, 0, numbered_bytes, stream)
                                : cudaSuccess;
  if (error != cudaSuccess) {
    pthread_mutex_unlock(&workspace->lock);
    return gp_cuda(error, "clearing the workspace");
  }
  *lease = (gp_scratch_lease){.memory = is_numbered ? numbered : workspace->memory,
                              .numbered_bytes = is_numbered ? numbered_bytes : 0,
                              .workspace = workspace};
  return GPU_OK;
}

gpu_status gp_borrow_scratch(gp_context *context, gp_scratch_request request,
                             gpu_workspace *workspace, gpu_stream stream, gp_scratch_lease *lease) {
  *lease = (gp_scratch_lease){0};
  if (request.bytes == 0) return GPU_OK;
  if (workspace) return borrow_from_workspace(request, workspace, stream, lease);
  // The question of capture comes first: the pool asks for the stream's id, which would ruin a
  // capture.
  bool capturing = false;
  GP_TRY(gp_is_capturing(stream, &capturing));
  return capturing ? gp_give_to_graph(context->home, request, stream, lease)
                   : gp_borrow_from_pool(context->home, request, stream, lease);
}

gpu_status gp_return_scratch(const gp_scratch_lease *lease, gpu_stream stream) {
  if (lease->workspace) pthread_mutex_unlock(&lease->workspace->lock);
  return lease->allocation ? gp_return_to_pool(lease->allocation, stream) : GPU_OK;
}

gpu_status gpu_scratch_bytes(size_t *bytes) {
  if (!bytes) return GP_INVALID("`bytes` is NULL");
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  *bytes = context->home->scratch_bytes;
  return GPU_OK;
}

gpu_status gp_release_scratch(gp_context *context) {
  const gp_errand errand = gp_begin_errand(context->home);
  gpu_status status = gp_release_pool(context->home);
  if (status == GPU_OK) status = gp_release_graph_allocations(context->home);
  if (status == GPU_OK) status = gp_release_host_results(context->home);
  gp_end_errand(errand);
  return status;
}

gpu_status gpu_workspace_create(void *memory, size_t bytes, gpu_workspace **workspace,
                                gpu_stream stream) {
  if (!workspace) return GP_INVALID("`workspace` is NULL");
  if (bytes == 0) return GP_INVALID("`bytes` is 0; gpu_describe() gives a workspace's size");
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  gp_buffer buffer = {.name = "memory", .address = memory, .count = bytes, .item_bytes = 1};
  GP_TRY(gp_locate(&buffer, stream));
  if (buffer.kind != cudaMemoryTypeDevice) {
    return GP_INVALID("`memory` is not device memory; allocate it with cudaMalloc");
  }
  if ((uintptr_t)memory % 16 != 0) return GP_INVALID("`memory` is not aligned to 16 bytes");

  gpu_workspace *made = malloc(sizeof(*made));
  if (!made) return GP_OUT_OF_HOST_MEMORY;
  const cudaError_t error = cudaMemsetAsync(memory, 0, bytes, stream);
  if (error != cudaSuccess) {
    free(made);
    return gp_cuda(error, "clearing the workspace");
  }
  made->memory = memory;
  made->bytes = bytes;
  pthread_mutex_init(&made->lock, NULL);
  *workspace = made;
  return GPU_OK;
}

void gpu_workspace_destroy(gpu_workspace *workspace) {
  if (!workspace) return;
  pthread_mutex_destroy(&workspace->lock);
  free(workspace);
}
