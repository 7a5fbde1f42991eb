// The device memory that the library holds, as gpu_scratch_bytes() counts it.
#ifndef PRIMITIVES_HOST_ALLOCATION_H_
#define PRIMITIVES_HOST_ALLOCATION_H_

#include "primitives/host/context.h"

// Waits for no work on the device. The memory is not cleared.
gpu_status gp_allocate(gp_context *context, size_t bytes, void **memory);

// Waits for all work on the device, so an asynchronous call never frees.
gpu_status gp_free(gp_context *context, void *memory, size_t bytes);

#endif  // PRIMITIVES_HOST_ALLOCATION_H_
