// This folder's families.
#ifndef PRIMITIVES_SEGMENTS_SEGMENTS_H_
#define PRIMITIVES_SEGMENTS_SEGMENTS_H_

#include "primitives/host/call.h"

extern const gp_family gp_segmented_reduce;
extern const gp_family gp_segmented_arg_reduce;
extern const gp_family gp_segmented_scan;

gpu_status gp_check_segments(const gpu_segments *segments, size_t n);

// The offsets, or an empty buffer for equal rows.
gp_buffer gp_offsets_of(const gpu_segments *segments, void *argument);

#endif  // PRIMITIVES_SEGMENTS_SEGMENTS_H_
