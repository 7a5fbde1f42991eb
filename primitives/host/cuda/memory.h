// Checks on the caller's pointers and structs.
#ifndef PRIMITIVES_HOST_CUDA_MEMORY_H_
#define PRIMITIVES_HOST_CUDA_MEMORY_H_

#include <stdbool.h>

#include "primitives/host/cuda/error.h"

typedef struct gp_buffer {
  const char *name;
  const void *address;
  size_t count;  // With a count of 0 the call touches nothing, and the address may be anything.
  size_t below;  // how many of those items lie before `address`
  size_t item_bytes;
  size_t alignment;  // a power of two; 0: item_bytes
  bool is_written, may_be_plain, is_scratch;
  // Inputs that this output may coincide with exactly.
  const struct gp_buffer *may_be, *may_also_be;
  void *argument;  // NULL, or the pointer among a kernel's arguments that receives on_device
  // `copy` is among the kernel's arguments too, and receives an input that is in plain host memory.
  void *copy;
  // Set by gp_locate:
  enum cudaMemoryType kind;
  int device;
  void *on_device;  // NULL for plain host memory
} gp_buffer;

// Refuses NULL, misalignment, a size that overflows, and memory that the device cannot reach.
gpu_status gp_locate(gp_buffer *buffer, gpu_stream stream);

static inline bool gp_is_plain(const gp_buffer *buffer) {
  return buffer->count > 0 && !buffer->on_device;
}

gpu_status gp_check_apart(const gp_buffer *a, const gp_buffer *b);

// Checks the size_t at the start of a struct that may be from an older or a newer header.
gpu_status gp_check_struct(const char *name, const void *given, size_t first_release_bytes);

// Copies a struct that begins with its size. Fields that the struct lacks become zero, and fields
// that are unknown here must be zero.
gpu_status gp_read_struct(const char *name, const void *given, size_t first_release_bytes,
                          void *copy, size_t known_bytes);

#endif  // PRIMITIVES_HOST_CUDA_MEMORY_H_
