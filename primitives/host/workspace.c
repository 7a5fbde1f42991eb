#include <stdlib.h>

#include "primitives/host/memory.h"
#include "primitives/host/scratch.h"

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
