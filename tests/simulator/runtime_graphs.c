// The runtime's stream capture, for kernel launches, memsets, allocations and user objects.
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/simulator/runtime.h"

enum { MAX_NODES = 32 };

struct CUuserObject_st {
  void *pointer;
  cudaHostFn_t destroy;
};

typedef struct {
  enum { LAUNCH, MEMSET, ALLOCATE, FREE } kind;
  void *memory;
  size_t bytes;
  int value;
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

cudaError_t sim_refuse_any_capture(void) {
  return captures > 0 ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t sim_refuse_beside_capture(void) {
  return thread_mode == cudaStreamCaptureModeRelaxed ? cudaSuccess : sim_refuse_any_capture();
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

CUresult sim_get_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                         CUgraph *graph, const CUgraphNode **dependencies, size_t *count) {
  *graph = stream->capture;
  return (CUresult)cudaStreamIsCapturing(stream, (enum cudaStreamCaptureStatus *)status);
}

static node *add_node(cudaStream_t stream, node added) {
  cudaGraph_t graph = stream->capture;
  if (!graph || graph->node_count == MAX_NODES) abort();
  graph->nodes[graph->node_count] = added;
  return &graph->nodes[graph->node_count++];
}

void sim_capture_memset(cudaStream_t stream, void *memory, int value, size_t bytes) {
  add_node(stream, (node){.kind = MEMSET, .memory = memory, .bytes = bytes, .value = value});
}

// Only in a capture. As in CUDA, it gives an address with nothing behind it until the graph runs.
cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
  *devPtr = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (*devPtr == MAP_FAILED) abort();
  add_node(hStream, (node){.kind = ALLOCATE, .memory = *devPtr, .bytes = size});
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
  add_node(hStream, (node){.kind = FREE, .memory = devPtr});
  return cudaSuccess;
}

void sim_capture_launch(const cudaLaunchConfig_t *config, const sim_kernel *kernel,
                        void **arguments) {
  node *added =
      add_node(config->stream, (node){.kind = LAUNCH, .config = *config, .kernel = kernel});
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
  SIM_COUNT(user_objects);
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

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
  *numNodes = graph->node_count;
  return nodes ? cudaErrorNotSupported : cudaSuccess;
}

static cudaError_t run_node(node *n) {
  switch (n->kind) {
    case LAUNCH: return sim_launch_now(&n->config, n->kernel, n->arguments);
    case MEMSET: return cudaMemset(n->memory, n->value, n->bytes);
    case FREE: return sim_unregister_memory(n->memory) ? cudaSuccess : cudaErrorInvalidValue;
    case ALLOCATE: break;
  }
  if (mprotect(n->memory, n->bytes, PROT_READ | PROT_WRITE) != 0) abort();
  sim_register_memory(n->memory, n->bytes, cudaMemoryTypeDevice);
  return cudaMemset(n->memory, 0xcd, n->bytes);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream) {
  cudaGraph_t graph = (cudaGraph_t)graphExec;
  cudaError_t error = cudaSuccess;
  for (node *n = graph->nodes; !error && n < graph->nodes + graph->node_count; ++n)
    error = run_node(n);
  return error;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (--graph->references > 0) return cudaSuccess;
  for (int i = 0; i < graph->object_count; ++i) (void)cudaUserObjectRelease(graph->objects[i], 1);
  for (int i = 0; i < graph->node_count; ++i) {
    if (graph->nodes[i].kind == ALLOCATE) munmap(graph->nodes[i].memory, graph->nodes[i].bytes);
    for (int j = 0; j < SIM_MAX_PARAMETERS; ++j) free(graph->nodes[i].arguments[j]);
  }
  free(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec) {
  return cudaGraphDestroy((cudaGraph_t)graphExec);
}
