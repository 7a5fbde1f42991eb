// The runtime's stream capture, for kernel launches and user objects.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tests/simulator/runtime.h"

enum { MAX_NODES = 16 };

struct CUuserObject_st {
  void *pointer;
  cudaHostFn_t destroy;
};

typedef struct {
  cudaLaunchConfig_t config;
  const sim_kernel *kernel;
  void *arguments[SIM_MAX_PARAMETERS];
} node;

// An executable graph is one more reference to its graph.
struct CUgraph_st {
  int references, node_count, object_count;
  node nodes[MAX_NODES];
  cudaUserObject_t objects[MAX_NODES];
};

static atomic_int captures;
static _Thread_local enum cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
  const enum cudaStreamCaptureMode before = thread_mode;
  thread_mode = *mode;
  *mode = before;
  return cudaSuccess;
}

cudaError_t sim_refuse_beside_capture(void) {
  return captures > 0 && thread_mode != cudaStreamCaptureModeRelaxed
             ? cudaErrorStreamCaptureUnsupported
             : cudaSuccess;
}

cudaError_t sim_refuse_in_capture(cudaStream_t stream) {
  if (!stream || !stream->capture) return cudaSuccess;
  stream->capture_ruined = true;
  return cudaErrorStreamCaptureUnsupported;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  stream->capture = calloc(1, sizeof(*stream->capture));
  if (!stream->capture) abort();
  stream->capture->references = 1;
  stream->capture_ruined = false;
  ++captures;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph) {
  *pGraph = stream->capture;
  stream->capture = NULL;
  --captures;
  return stream->capture_ruined ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                  enum cudaStreamCaptureStatus *pCaptureStatus) {
  *pCaptureStatus =
      stream && stream->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     enum cudaStreamCaptureStatus *captureStatus_out,
                                     unsigned long long *id_out, cudaGraph_t *graph_out,
                                     const cudaGraphNode_t **dependencies_out,
                                     const cudaGraphEdgeData **edgeData_out,
                                     size_t *numDependencies_out) {
  *graph_out = stream->capture;
  return cudaStreamIsCapturing(stream, captureStatus_out);
}

void sim_capture_launch(const cudaLaunchConfig_t *config, const sim_kernel *kernel,
                        void **arguments) {
  cudaGraph_t graph = config->stream->capture;
  if (graph->node_count == MAX_NODES) abort();
  node *added = &graph->nodes[graph->node_count++];
  *added = (node){.config = *config, .kernel = kernel};
  for (int i = 0; kernel->parameter_bytes[i] > 0; ++i) {
    added->arguments[i] = malloc(kernel->parameter_bytes[i]);
    if (!added->arguments[i]) abort();
    memcpy(added->arguments[i], arguments[i], kernel->parameter_bytes[i]);
  }
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object_out, void *ptr, cudaHostFn_t destroy,
                                 unsigned initialRefcount, unsigned flags) {
  *object_out = malloc(sizeof(**object_out));
  if (!*object_out) abort();
  **object_out = (struct CUuserObject_st){ptr, destroy};
  return cudaSuccess;
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  object->destroy(object->pointer);
  free(object);
  return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  if (graph->object_count == MAX_NODES) abort();
  graph->objects[graph->object_count++] = object;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 unsigned long long flags) {
  ++graph->references;
  *pGraphExec = (cudaGraphExec_t)graph;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  cudaGraph_t graph = (cudaGraph_t)graphExec;
  cudaError_t error = cudaSuccess;
  for (node *n = graph->nodes; !error && n < graph->nodes + graph->node_count; ++n) {
    error = sim_launch_now(&n->config, n->kernel, n->arguments);
  }
  return error;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (--graph->references > 0) return cudaSuccess;
  for (int i = 0; i < graph->object_count; ++i) (void)cudaUserObjectRelease(graph->objects[i], 1);
  for (int i = 0; i < graph->node_count; ++i) {
    for (int j = 0; j < SIM_MAX_PARAMETERS; ++j) free(graph->nodes[i].arguments[j]);
  }
  free(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return cudaGraphDestroy((cudaGraph_t)graphExec);
}
