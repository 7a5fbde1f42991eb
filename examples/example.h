// The chores that the examples share. Any failure ends the program.
#ifndef EXAMPLES_EXAMPLE_H_
#define EXAMPLES_EXAMPLE_H_

#include <cuda_runtime_api.h>
#include <gpuprims.h>
#include <stdio.h>
#include <stdlib.h>

static inline void must(gpu_status status) {
  if (status == GPU_OK) return;
  (void)fprintf(stderr, "%s\n", gpu_last_error());
  exit(1);
}

static inline void must_cuda(cudaError_t error) {
  if (error == cudaSuccess) return;
  (void)fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
  exit(1);
}

static inline void *allocate_on_device(size_t bytes) {
  void *memory = NULL;
  must_cuda(cudaMalloc(&memory, bytes));
  return memory;
}

static inline void *allocate_managed(size_t bytes) {
  void *memory = NULL;
  must_cuda(cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal));
  return memory;
}

static inline void *copy_to_device(const void *from, size_t bytes) {
  void *memory = allocate_on_device(bytes);
  must_cuda(cudaMemcpy(memory, from, bytes, cudaMemcpyHostToDevice));
  return memory;
}

// The exit status.
static inline int verdict(int is_right) {
  puts(is_right ? "the results are right" : "THE RESULTS ARE WRONG");
  return !is_right;
}

#endif  // EXAMPLES_EXAMPLE_H_
