// A caller's gpu_view: refusing a bad one, and the memory that a sound one covers.
#ifndef PRIMITIVES_FAMILIES_AXES_VIEW_H_
#define PRIMITIVES_FAMILIES_AXES_VIEW_H_

#include "primitives/host/cuda/memory.h"

// Checks `view`, and copies it to *copy.
gpu_status gp_read_view(const gpu_view *view, bool scans, gpu_view *copy);

// Checks the view for an operator that takes a second input, or else one factor in place of that
// input.
gpu_status gp_check_second_strides(const gpu_view *view, bool has_factor);

bool gp_view_has_no_outputs(const gpu_view *view, bool scans);

// These widen a buffer to the addresses that the view spans. A buffer with no items stays empty.
void gp_spread_input(const gpu_view *view, gp_buffer *in);
void gp_spread_second(const gpu_view *view, gp_buffer *second);  // `second` may be NULL.
void gp_spread_output(const gpu_view *view, bool scans, gp_buffer *out);
void gp_spread_init(const gpu_view *view, bool scans, gp_buffer *init);  // under GPU_INIT_EACH

// Whether each of a scan's outputs has the offset of its item.
bool gp_may_scan_in_place(const gpu_view *view);

#endif  // PRIMITIVES_FAMILIES_AXES_VIEW_H_
