// The runtime's device, streams, events and launches.
#include "tests/simulator/runtime.h"

#include <cuda.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

sim_counts sim_count;

// ---- The device ----

static atomic_ullong last_id = 2;
static unsigned long long context_id = 1;  // also its default stream's

static CUresult get_context(CUcontext *context) {
  *context = (CUcontext)&context_id;
  return CUDA_SUCCESS;
}

static CUresult get_context_id(CUcontext context, unsigned long long *id) {
  *id = context_id;
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus) {
  *funcPtr = strcmp(symbol, "cuCtxGetId") == 0 ? (void *)get_context_id : (void *)get_context;
  return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) {
  sim_free_all_memory();
  context_id = ++last_id;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return cudaSuccess; }
cudaError_t cudaGetLastError(void) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize(void) { return cudaStreamSynchronize(NULL); }

const char *cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorLaunchTimeout ? "deadlock on the simulator" : "refused by the simulator";
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
  switch (attr) {
    case cudaDevAttrMultiProcessorCount: *value = SIM_MULTIPROCESSORS; break;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = SIM_SHARED_BYTES; break;
    case cudaDevAttrComputeCapabilityMajor: *value = 9; break;
    case cudaDevAttrCooperativeLaunch: *value = 1; break;
    default: return cudaErrorInvalidValue;
  }
  return cudaSuccess;
}

// ---- Streams and events ----

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
  *pStream = calloc(1, sizeof(**pStream));
  if (!*pStream) abort();
  (*pStream)->id = ++last_id;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  free(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long *streamId) {
  *streamId = hStream ? hStream->id : context_id;
  return sim_refuse_in_capture(hStream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  SIM_COUNT(synchronizations);
  return sim_refuse_in_capture(stream) ?: sim_refuse_beside_capture();
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  SIM_COUNT(event_waits);
  return sim_refuse_in_capture(stream);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  static char the_event;  // work is done as it is queued, so events hold nothing
  *event = (cudaEvent_t)&the_event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return sim_refuse_in_capture(stream);
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaStreamSynchronize(NULL); }

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return sim_setup.streams_are_busy ? cudaErrorNotReady : sim_refuse_beside_capture();
}

// ---- Kernels ----

static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_kernels(const void *a, const void *b) {
  return memcmp(a, b, sizeof(void (*)(void)));
}

const void *sim_register_kernel(const sim_kernel *kernel) {
  static void *registered;
  pthread_mutex_lock(&device_lock);
  const void **entry = (const void **)tsearch(kernel, &registered, compare_kernels);
  if (!entry) abort();
  if (*entry == kernel) {
    sim_kernel *kept = malloc(sizeof(*kept));
    if (!kept) abort();
    *kept = *kernel;
    *entry = kept;
  }
  const void *address = *entry;
  pthread_mutex_unlock(&device_lock);
  return address;
}

cudaError_t cudaGetKernel(cudaKernel_t *kernelPtr, const void *entryFuncAddr) {
  *kernelPtr = (cudaKernel_t)entryFuncAddr;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func) {
  *attr = (struct cudaFuncAttributes){.ptxVersion = 90};
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize) {
  *numBlocks = 1;  // so that resident grids have to loop over their work
  return cudaSuccess;
}

cudaError_t sim_launch_now(const cudaLaunchConfig_t *config, const sim_kernel *kernel,
                           void **arguments) {
  SIM_COUNT(launches);
  pthread_mutex_lock(&device_lock);
  const cudaError_t error = sim_run_grid(kernel, arguments, config->gridDim.x, config->blockDim.x,
                                         config->dynamicSmemBytes);
  pthread_mutex_unlock(&device_lock);
  return error;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
  if (config->gridDim.x == 0 || config->dynamicSmemBytes > SIM_SHARED_BYTES)
    return cudaErrorInvalidConfiguration;
  if (config->numAttrs > 0 && config->attrs->id == cudaLaunchAttributeCooperative &&
      config->gridDim.x > sim_resident_limit()) {
    return cudaErrorCooperativeLaunchTooLarge;
  }
  if (!config->stream || !config->stream->capture) return sim_launch_now(config, func, args);
  sim_capture_launch(config, func, args);
  return cudaSuccess;
}
