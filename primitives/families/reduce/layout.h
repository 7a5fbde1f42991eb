// Lays a flat reduction out. The layout knows nothing of the GPU, so neither do the bits.
#ifndef PRIMITIVES_FAMILIES_REDUCE_LAYOUT_H_
#define PRIMITIVES_FAMILIES_REDUCE_LAYOUT_H_

#include "primitives/families/reduce/args.h"
#include "primitives/host/call/work.h"

GP_C_FUNCTION gp_reduce_args gp_lay_out_reduce(const gp_work *work, gp_launch *launch);
gp_variant gp_reduce_variant(const gp_work *work, const gp_reduce_args *args, const void *in);

#endif  // PRIMITIVES_FAMILIES_REDUCE_LAYOUT_H_
