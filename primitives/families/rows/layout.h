// Lays out a call on segments of rows.
#ifndef PRIMITIVES_FAMILIES_ROWS_LAYOUT_H_
#define PRIMITIVES_FAMILIES_ROWS_LAYOUT_H_

#include "primitives/families/rows/args.h"
#include "primitives/host/call/work.h"

// Completes *args, which has the call's shape. item_bytes are those of the caller's items, which
// a shared kernel may widen as it reads them. `addresses` is the OR of the addresses of all the
// arrays that a thread would take in vectors.
GP_C_FUNCTION gp_variant gp_lay_out_rows(const gp_work *work, uint32_t item_bytes,
                                         uintptr_t addresses, gp_rows_args *args,
                                         gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_ROWS_LAYOUT_H_
