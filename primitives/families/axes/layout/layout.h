// Lays out a call along axes. docs/architecture.md has a picture of a tile, and a worked example.
//
//   dimensions.c     sorts and merges the view's dimensions
//   sides.c          finds how they lie in the two arrays, and which of them are the batch
//   banks.c          finds the sides that need padding in shared memory
//   tiles.c          cuts the tile, which growth.c enlarges where that helps most
//   strips.c         cuts it where the lines are too long for it
//   sections.c       has it cut anew, if operands that stay in order lie far apart
//   line_threads.c   shares the tile's lines out among the threads
//   parts.c          numbers the tiles, and groups a long line's tiles into parts
//   staging.c        places the tile in shared memory, and says how it is copied
//   tours.c          plans how threads go over any of a tile's sides
//
// dense_rows.c and paired_rows.c lay out the two smaller kernels for rows.
//
// The order of operations follows from the tile's worked sides, the members and the parts. All of
// those are chosen as if the batch had one place, and for a row from its length and types alone. A
// scan's also depend on an SM's shared memory.
#ifndef PRIMITIVES_FAMILIES_AXES_LAYOUT_LAYOUT_H_
#define PRIMITIVES_FAMILIES_AXES_LAYOUT_LAYOUT_H_

#include "primitives/families/axes/args.h"
#include "primitives/host/call/work.h"

// The view is sound. `addresses` is the OR of the inputs' addresses, which decides how a tile is
// copied, and never the order of operations.
GP_C_FUNCTION void gp_lay_out_axes(const gp_work *work, const gpu_view *view, uintptr_t addresses,
                                   gp_axes_args *args, gp_launch *launch);

// These return the scratch that serves any view of up to work->n items, and any dense rows of as
// many.
GP_C_FUNCTION uint64_t gp_most_axes_scratch(const gp_work *work);
GP_C_FUNCTION uint64_t gp_most_rows_scratch(const gp_work *work);

// Returns whether paired_rows_kernel takes the call, and if so lays it out.
bool gp_lay_out_paired_rows(const gp_work *work, const gpu_view *view, gp_paired_rows_args *args,
                            gp_launch *launch);

// Given a call's general layout, these say whether dense_rows_kernel can take the call, and lay it
// out for that kernel.
bool gp_takes_dense_rows_kernel(const gp_work *work, const gp_axes_args *args);
gp_dense_rows_args gp_lay_out_dense_rows(const gp_work *work, const gp_axes_args *args,
                                         gp_launch *launch);

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_LAYOUT_H_
