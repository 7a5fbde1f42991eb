// The runtime's device, streams and events.
#include "tests/simulator/runtime.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

sim_counts sim_count;
sim_shape sim_device = {SIM_MULTIPROCESSORS, SIM_SHARED_BYTES};
int sim_architecture;
int sim_l2_bytes;
int sim_ordinal;
int sim_driver_version;

// ---- The device ----

static atomic_ullong last_id = 2;
unsigned long long sim_context_id = 1;  // also its default stream's

static CUresult get_context(CUcontext *context) {
  *context = (CUcontext)&sim_context_id;
  return CUDA_SUCCESS;
}

static CUresult set_context(CUcontext context) { return CUDA_SUCCESS; }

static CUresult get_context_id(CUcontext context, unsigned long long *id) {
  *id = sim_context_id;
  return CUDA_SUCCESS;
}

static CUresult get_resource(CUcontext context, CUdevResource *resource, CUdevResourceType type) {
  resource->sm.smCount = sim_device.multiprocessors;
  return CUDA_SUCCESS;
}

// A confined stream stands for its own green context.
static CUresult get_green_context(CUstream stream, CUgreenCtx *green) {
  *green = stream && stream->multiprocessors ? (CUgreenCtx)stream : NULL;
  return stream ? CUDA_SUCCESS : (CUresult)sim_refuse_beside_capture();
}

static CUresult get_green_resource(CUgreenCtx green, CUdevResource *resource,
                                   CUdevResourceType type) {
  resource->sm.smCount = ((CUstream)green)->multiprocessors;
  return CUDA_SUCCESS;
}

static CUresult find_function(const char *symbol, void **function, int version, cuuint64_t flags,
                              CUdriverProcAddressQueryResult *result) {
  const struct {
    const char *name;
    void *function;
  } offered[] = {
      {"cuCtxGetCurrent", (void *)get_context},
      {"cuCtxSetCurrent", (void *)set_context},
      {"cuCtxGetId", (void *)get_context_id},
      {"cuLibraryLoadData", (void *)sim_load_library},
      {"cuLibraryUnload", (void *)sim_unload_library},
      {"cuLibraryGetKernel", (void *)sim_get_kernel},
      {"cuKernelGetFunction", (void *)sim_get_function},
      {"cuFuncGetAttribute", (void *)sim_get_function_attribute},
      {"cuFuncSetAttribute", (void *)sim_set_function_attribute},
      {"cuOccupancyMaxActiveBlocksPerMultiprocessor", (void *)sim_get_occupancy},
      {"cuLaunchKernelEx", (void *)sim_launch},
      {"cuPointerGetAttributes", (void *)sim_get_pointer_attributes},
      {"cuStreamIsCapturing", (void *)cudaStreamIsCapturing},  // alike but for the types' names
      {"cuStreamGetCaptureInfo", version < 12030 ? (void *)sim_get_capture : NULL},
      {"cuStreamGetId", (void *)cudaStreamGetId},
      {"cuCtxGetDevResource", (void *)get_resource},
      {"cuStreamGetGreenCtx", (void *)get_green_context},
      {"cuGreenCtxGetDevResource", (void *)get_green_resource}};
  if (sim_driver_version && version > sim_driver_version) return CUDA_ERROR_INVALID_VALUE;
  *function = NULL;
  for (size_t i = 0; i < sizeof(offered) / sizeof(offered[0]); ++i) {
    if (strcmp(symbol, offered[i].name) == 0) *function = offered[i].function;
  }
  return CUDA_SUCCESS;
}

// The library asks the runtime for cuGetProcAddress alone.
#if CUDART_VERSION < 12050
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus) {
#else
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus) {
#endif
  *funcPtr = (void *)find_function;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
  *driverVersion = sim_driver_version ?: CUDA_VERSION;
  return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) {
  sim_free_all_memory();
  sim_context_id = ++last_id;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
  *device = sim_ordinal;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return cudaSuccess; }
cudaError_t cudaGetLastError(void) { return cudaSuccess; }

cudaError_t cudaDeviceSynchronize(void) {
  return sim_refuse_any_capture() ?: cudaStreamSynchronize(NULL);
}

const char *cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorLaunchTimeout ? "deadlock on the simulator" : "refused by the simulator";
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
  switch (attr) {
    case cudaDevAttrMultiProcessorCount: *value = sim_device.multiprocessors; break;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = sim_device.shared_bytes; break;
    case cudaDevAttrL2CacheSize: *value = sim_l2_bytes ?: 50 << 20; break;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: *value = 2000000; break;
    case cudaDevAttrGlobalMemoryBusWidth: *value = 5120; break;
    case cudaDevAttrComputeCapabilityMajor: *value = (sim_architecture ?: 90) / 10; break;
    case cudaDevAttrComputeCapabilityMinor: *value = sim_architecture % 10; break;
    case cudaDevAttrConcurrentManagedAccess:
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

void sim_confine_stream(cudaStream_t stream, unsigned multiprocessors) {
  stream->multiprocessors = multiprocessors;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  free(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t hStream, unsigned long long *streamId) {
  *streamId = hStream ? hStream->id : sim_context_id;
  return sim_refuse_in_capture(hStream);
}

static cudaError_t state_of(cudaStream_t stream) {
  if (sim_setup.streams_have_failed) return cudaErrorLaunchFailure;
  return sim_refuse_in_capture(stream) ?: sim_refuse_beside_capture();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  SIM_COUNT(synchronizations);
  return state_of(stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  SIM_COUNT(stream_queries);
  return state_of(stream) ?: sim_setup.streams_are_busy ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  SIM_COUNT(event_waits);
  return sim_refuse_in_capture(stream);
}

// Work is done as it is queued, so an event only pretends.
struct CUevent_st {
  bool was_recorded_while_busy;
};

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  *event = calloc(1, sizeof(**event));
  if (!*event) abort();
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  free(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  SIM_COUNT(event_records);
  event->was_recorded_while_busy = sim_setup.streams_are_busy;
  return sim_refuse_in_capture(stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) { return cudaStreamSynchronize(NULL); }

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const bool is_pending = event->was_recorded_while_busy && sim_setup.streams_are_busy;
  return sim_refuse_beside_capture() ?: is_pending ? cudaErrorNotReady : cudaSuccess;
}
