// A caller's gpu_view: refusing a bad one, and the memory that a sound one covers.
#ifndef PRIMITIVES_AXES_VIEW_H_
#define PRIMITIVES_AXES_VIEW_H_

#include "primitives/host/call.h"

// Sets call->view, and call->shape.n to its number of items.
gpu_status gp_read_view(gp_call *call, const gpu_view *view);

// Fits the call's listed buffers to its view. One with no items stays so, and `out` may be one of
// several outputs.
void gp_spread_input(const gp_call *call, gp_buffer *in);
void gp_spread_second(const gp_call *call, gp_buffer *second);  // or NULL
void gp_spread_output(const gp_call *call, gp_buffer *out);

gpu_status gp_check_second_strides(const gp_call *call);
bool gp_has_no_outputs(const gp_call *call);

#endif  // PRIMITIVES_AXES_VIEW_H_
