// Scratch for captured calls.
#ifndef PRIMITIVES_HOST_GRAPH_SCRATCH_H_
#define PRIMITIVES_HOST_GRAPH_SCRATCH_H_

#include "primitives/host/loan.h"

// Memory for this call alone, whenever the graph that `stream` is capturing reaches this point.
gpu_status gp_give_to_graph(gp_context *context, gp_need need, gpu_stream stream, gp_loan *loan);

// Frees what destroyed graphs have left, outside the arena.
gpu_status gp_release_graph_blocks(gp_context *context);

#endif  // PRIMITIVES_HOST_GRAPH_SCRATCH_H_
