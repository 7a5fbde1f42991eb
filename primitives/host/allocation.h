// The device memory that the library holds, as gpu_scratch_bytes() counts it.
#ifndef PRIMITIVES_HOST_ALLOCATION_H_
#define PRIMITIVES_HOST_ALLOCATION_H_

#include "primitives/host/context.h"

// Reusable blocks come in powers of two, so that growing inputs allocate rarely. Large ones would
// waste too much, and come in quarters of those.
static inline size_t gp_round_scratch(size_t bytes, size_t smallest) {
  size_t rounded = smallest;
  while (rounded < bytes) rounded *= 2;
  const size_t step = rounded > 1 << 20 ? rounded / 8 : rounded;
  return (bytes + step - 1) / step * step;
}

// Waits for no work on the device. The memory is not cleared.
gpu_status gp_allocate(gp_context *context, size_t bytes, void **memory);

// Waits for all work on the device, so an asynchronous call never frees.
gpu_status gp_free(gp_context *context, void *memory, size_t bytes);

#endif  // PRIMITIVES_HOST_ALLOCATION_H_
