// Lays out a call on segments that offsets give.
#ifndef PRIMITIVES_FAMILIES_SEGMENTS_LAYOUT_H_
#define PRIMITIVES_FAMILIES_SEGMENTS_LAYOUT_H_

#include "primitives/families/segments/args.h"
#include "primitives/host/call/work.h"

GP_C_FUNCTION gp_segment_args gp_lay_out_segments(const gp_work *work, const gpu_segments *given,
                                                  gp_launch *launch);

// Returns the scratch that serves less data too. Less data can have more parts, but never more
// tiles.
GP_C_FUNCTION uint64_t gp_most_segments_scratch(const gp_segment_args *args, gp_sizes sizes);

#endif  // PRIMITIVES_FAMILIES_SEGMENTS_LAYOUT_H_
