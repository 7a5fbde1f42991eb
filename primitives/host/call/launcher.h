// Carries out a gp_launch.
#ifndef PRIMITIVES_HOST_CALL_LAUNCHER_H_
#define PRIMITIVES_HOST_CALL_LAUNCHER_H_

#include "primitives/host/cuda/lookup.h"

// Replaces the launch's kernels by their functions, and fits a resident grid to the multiprocessors
// that `stream` may use. Afterwards the two OVERLAPS flags say whether each kernel overlaps the one
// before.
gpu_status gp_prepare_launch(const gp_context *context, gp_function first, gp_function second,
                             gp_launch *launch, gpu_stream stream);

// launch->kernel is a function's handle.
gpu_status gp_resident_blocks(const gp_context *context, const gp_launch *launch, gpu_stream stream,
                              uint32_t *blocks);

// Finds scratch for a prepared launch, and queues the launch.
gpu_status gp_queue_launch(gp_context *context, const gp_launch *launch, gpu_workspace *workspace,
                           gpu_stream stream);

#endif  // PRIMITIVES_HOST_CALL_LAUNCHER_H_
