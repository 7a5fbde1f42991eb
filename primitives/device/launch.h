// A launch, described completely enough for the host to add scratch and carry it out.
#ifndef PRIMITIVES_DEVICE_LAUNCH_H_
#define PRIMITIVES_DEVICE_LAUNCH_H_

#include "primitives/device/arguments.h"
#include "primitives/gpuprims.h"

// gp_launch.flags
enum {
  // A scheme asks for the next three flags.
  GP_LAUNCH_RESIDENT = 1 << 0,  // The launch is cooperative, so the grid must fit on the device.
  GP_LAUNCH_TWICE = 1 << 1,     // second_kernel follows, as one warp.
  GP_LAUNCH_NUMBERS = 1 << 2,   // Numbered scratch will do, and a grid need not be resident.

  // With the next four flags, a layout says what its kernel can do.
  GP_LAUNCH_SHRINKS = 1 << 3,     // The blocks loop over the parts, so the grid may be cut to fit.
  GP_LAUNCH_OVERLAPS = 1 << 4,    // The kernel begins with follow_previous_kernel().
  GP_LAUNCH_READS_MODE = 1 << 5,  // The kernel obeys gp_grid.scratch_mode.
  // Each block has one tile, and the last tile looks back over all the others. A resident grid then
  // needs no tickets to tell when every block has read the call's number.
  GP_LAUNCH_SPARES_TICKETS = 1 << 6,

  // The host sets this flag if second_kernel may start before the first kernel has ended.
  GP_LAUNCH_SECOND_OVERLAPS = 1 << 7,
};

typedef struct {
  const void *kernel;
  const void *second_kernel;  // takes the same arguments, or the first few
  void **arguments;
  gp_grid *grid;  // is among the arguments, and receives the scratch
  size_t scratch_bytes;
  uint32_t blocks;
  uint32_t threads;
  uint32_t shared_bytes;
  uint32_t flags;
} gp_launch;

// Adds what a scheme asks for to a launch, as far as the launch's kernel can use it.
static inline void gp_use_scheme(uint32_t scheme_flags, gp_launch *launch) {
  if (launch->scratch_bytes == 0) return;  // No blocks have to finish together.
  launch->flags |= scheme_flags;
  if (!(launch->flags & GP_LAUNCH_READS_MODE)) launch->flags &= ~(uint32_t)GP_LAUNCH_NUMBERS;
  if (!(launch->flags & GP_LAUNCH_NUMBERS)) return;
  launch->flags &= ~(uint32_t)(GP_LAUNCH_SHRINKS | GP_LAUNCH_TWICE);
  if (!(launch->flags & GP_LAUNCH_SPARES_TICKETS)) launch->flags &= ~(uint32_t)GP_LAUNCH_RESIDENT;
}

#endif  // PRIMITIVES_DEVICE_LAUNCH_H_
