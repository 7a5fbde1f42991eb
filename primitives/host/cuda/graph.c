#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for dladdr
#include "primitives/host/cuda/graph.h"

#include <dlfcn.h>
#include <pthread.h>

#include "primitives/host/cuda/driver.h"

gpu_status gp_find_graph(gpu_stream stream, cudaGraph_t *graph) {
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  CUresult result = gp_driver.get_capture(stream, &capture, NULL, graph, NULL, NULL);
  if (result == CUDA_SUCCESS && capture != CU_STREAM_CAPTURE_STATUS_ACTIVE)
    result = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
  return gp_from_driver(result, "examining `stream`");
}

// A graph may end after dlclose() of whichever object the library was linked into.
static void stay_loaded(void) {
  Dl_info object;
  if (dladdr((void *)stay_loaded, &object))
    (void)dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

gpu_status gp_call_at_graphs_end(gpu_stream stream, void (*at_end)(void *), void *pointer) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, stay_loaded);
  const char *doing = "tying memory to the graph";
  cudaGraph_t graph = NULL;
  cudaUserObject_t object = NULL;
  gpu_status status = gp_find_graph(stream, &graph);
  if (status == GPU_OK) {
    status = gp_cuda(
        cudaUserObjectCreate(&object, pointer, at_end, 1, cudaUserObjectNoDestructorSync), doing);
  }
  if (status != GPU_OK) {
    at_end(pointer);
    return status;
  }
  const cudaError_t error = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  if (error != cudaSuccess) (void)cudaUserObjectRelease(object, 1);
  return gp_cuda(error, doing);
}
