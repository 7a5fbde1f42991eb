// Carries out a gp_launch.
#ifndef PRIMITIVES_HOST_LAUNCHER_H_
#define PRIMITIVES_HOST_LAUNCHER_H_

#include "primitives/host/context.h"

// Loads the kernels and fits a resident grid to the device. Afterwards GP_LAUNCH_OVERLAPS says
// whether their code can overlap the previous kernel.
gpu_status gp_prepare_launch(gp_context *context, gp_launch *launch);

gpu_status gp_resident_blocks(gp_context *context, const gp_launch *launch, uint32_t *blocks);

// Finds scratch for a prepared launch, and queues it.
gpu_status gp_queue_launch(gp_context *context, const gp_launch *launch, gpu_workspace *workspace,
                           gpu_stream stream);

#endif  // PRIMITIVES_HOST_LAUNCHER_H_
