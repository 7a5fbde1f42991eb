// Lays out the calls on runs of equal keys.
#ifndef PRIMITIVES_FAMILIES_KEYS_LAYOUT_H_
#define PRIMITIVES_FAMILIES_KEYS_LAYOUT_H_

#include "primitives/families/keys/args.h"
#include "primitives/host/call/work.h"

GP_C_FUNCTION gp_key_args gp_lay_out_runs(const gp_work *work, gp_format key, gp_launch *launch);
GP_C_FUNCTION gp_key_args gp_lay_out_reduce_by_key(const gp_work *work, gp_format key,
                                                   gp_launch *launch);
GP_C_FUNCTION gp_key_args gp_lay_out_scan_by_key(const gp_work *work, gp_format key,
                                                 gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_KEYS_LAYOUT_H_
