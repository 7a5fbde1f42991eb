// Lays a flat scan out. The number of SMs may change when tiles load, but never where they are cut.
#ifndef PRIMITIVES_FAMILIES_SCAN_LAYOUT_H_
#define PRIMITIVES_FAMILIES_SCAN_LAYOUT_H_

#include "primitives/families/scan/args.h"
#include "primitives/host/call/work.h"

GP_C_FUNCTION gp_variant gp_scan_variant(const gp_work *work);
GP_C_FUNCTION gp_scan_args gp_lay_out_scan(const gp_work *work, gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_SCAN_LAYOUT_H_
