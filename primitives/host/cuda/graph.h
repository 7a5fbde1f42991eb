// The graph that a stream is capturing.
#ifndef PRIMITIVES_HOST_CUDA_GRAPH_H_
#define PRIMITIVES_HOST_CUDA_GRAPH_H_

#include "primitives/host/cuda/error.h"

// Fails unless the capture is sound.
gpu_status gp_find_graph(gpu_stream stream, cudaGraph_t *graph);

// Arranges one call of at_end(pointer): when the graph is gone and its last launch has run, or else
// on failure. at_end() may not call CUDA.
gpu_status gp_call_at_graphs_end(gpu_stream stream, void (*at_end)(void *), void *pointer);

#endif  // PRIMITIVES_HOST_CUDA_GRAPH_H_
