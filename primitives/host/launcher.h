// Carries out a gp_launch, whose kernels lookup.h has turned into CUfunctions. Their attributes are
// asked anew in each call: once a module is unloaded, its functions' handles can name others.
#ifndef PRIMITIVES_HOST_LAUNCHER_H_
#define PRIMITIVES_HOST_LAUNCHER_H_

#include "primitives/host/context.h"

// Fits a resident grid to the multiprocessors that `stream` may use. Afterwards the two OVERLAPS
// flags say whether each kernel's code can overlap the one before it.
gpu_status gp_prepare_launch(const gp_context *context, gp_launch *launch, gpu_stream stream);

gpu_status gp_resident_blocks(const gp_context *context, const gp_launch *launch, gpu_stream stream,
                              uint32_t *blocks);

// Finds scratch for a prepared launch, and queues it.
gpu_status gp_queue_launch(gp_context *context, const gp_launch *launch, gpu_workspace *workspace,
                           gpu_stream stream);

#endif  // PRIMITIVES_HOST_LAUNCHER_H_
