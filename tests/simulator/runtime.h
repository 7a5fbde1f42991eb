// Shared by the files that stand in for the CUDA runtime.
#ifndef TESTS_SIMULATOR_RUNTIME_H_
#define TESTS_SIMULATOR_RUNTIME_H_

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdatomic.h>

#include "tests/simulator/simulator.h"

struct CUstream_st {
  unsigned long long id;
  unsigned multiprocessors;  // 0: all
  cudaGraph_t capture;
  bool capture_ruined;
};

// A kernel's address, its handle and its CUfunction all point at this.
struct CUfunc_st {
  sim_kernel kernel;
  int ptx_version;
  atomic_int allowed_shared_bytes;
  unsigned long long loaded_in;  // a context's id
  CUlibrary library;             // NULL unless it was compiled at run time
  bool is_unloaded;
};

#define SIM_COUNT(what) __atomic_fetch_add(&sim_count.what, 1, __ATOMIC_RELAXED)

// As in CUDA: fails, and ruins the capture, on a stream that is being captured.
cudaError_t sim_refuse_in_capture(cudaStream_t stream);
// Fails, unless this thread has relaxed the rule, while any stream is being captured.
cudaError_t sim_refuse_beside_capture(void);
// Refuses during any capture, however relaxed the thread.
cudaError_t sim_refuse_any_capture(void);

extern unsigned long long sim_context_id;

// The driver's functions for kernels.
__typeof__(cuKernelGetFunction) sim_get_function;
__typeof__(cuFuncGetAttribute) sim_get_function_attribute;
__typeof__(cuFuncSetAttribute) sim_set_function_attribute;
__typeof__(cuOccupancyMaxActiveBlocksPerMultiprocessor) sim_get_occupancy;
__typeof__(cuLaunchKernelEx) sim_launch;
__typeof__(cuLibraryLoadData) sim_load_library;
__typeof__(cuLibraryUnload) sim_unload_library;
__typeof__(cuLibraryGetKernel) sim_get_kernel;

void sim_build_if_new(CUfunction function);

cudaError_t sim_launch_now(const cudaLaunchConfig_t *config, const sim_kernel *kernel,
                           void **arguments);
void sim_capture_launch(const cudaLaunchConfig_t *config, const sim_kernel *kernel,
                        void **arguments);
CUresult sim_get_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                         CUgraph *graph, const CUgraphNode **dependencies, size_t *count);
void sim_capture_memset(cudaStream_t stream, void *memory, int value, size_t bytes);

// Makes pointer queries answer with `kind`.
void sim_register_memory(void *start, size_t bytes, enum cudaMemoryType kind);
__typeof__(cuPointerGetAttributes) sim_get_pointer_attributes;
bool sim_unregister_memory(void *start);
void sim_free_all_memory(void);

#endif  // TESTS_SIMULATOR_RUNTIME_H_
