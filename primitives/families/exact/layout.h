// Lays an exact sum out.
#ifndef PRIMITIVES_FAMILIES_EXACT_LAYOUT_H_
#define PRIMITIVES_FAMILIES_EXACT_LAYOUT_H_

#include "primitives/families/exact/args.h"
#include "primitives/host/call/work.h"

gp_exact_args gp_lay_out_exact(const gp_work *work, gpu_type out_type, gp_launch *launch);

// Lays out a call that has no items, and only merges or rounds sums.
gp_exact_args gp_lay_out_exact_finish(gpu_type out_type, gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_EXACT_LAYOUT_H_
