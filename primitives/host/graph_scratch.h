// Scratch for captured calls.
#ifndef PRIMITIVES_HOST_GRAPH_SCRATCH_H_
#define PRIMITIVES_HOST_GRAPH_SCRATCH_H_

#include "primitives/host/context.h"

// Memory that is zero whenever the graph that `stream` is capturing reaches this point.
gpu_status gp_give_to_graph(gp_context *context, size_t bytes, gpu_stream stream, void **memory);

// Frees what destroyed graphs have left, outside the arena.
gpu_status gp_release_graph_blocks(gp_context *context);

#endif  // PRIMITIVES_HOST_GRAPH_SCRATCH_H_
