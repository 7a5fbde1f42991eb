// From a gpu_call to its family.
#ifndef PRIMITIVES_DESCRIBE_H_
#define PRIMITIVES_DESCRIBE_H_

#include "primitives/host/call.h"

// Sets the call's shape, and its family.
gpu_status gp_read_shape(gp_call *call, const gpu_call *shape);

// After that, makes it a call along the axes of `view`.
gpu_status gp_read_shapes_view(gp_call *call, const gpu_view *view);

#endif  // PRIMITIVES_DESCRIBE_H_
