// Finds the function behind one of the caller's kernel handles.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_HANDLES_H_
#define PRIMITIVES_OPERATORS_TEMPLATE_HANDLES_H_

#include "primitives/host/cuda/lookup.h"
#include "primitives/operators/template/interface.h"

// Once a module is unloaded, its handles can come to name other kernels. So the function is kept
// only in *last, which goes away with the caller's code, and is examined anew in each call.
gpu_status gp_look_up_callers(const gp_context *context, const void *handle, gp_last_use *last,
                              gp_function *found);

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_HANDLES_H_
