// What the host hands to every family's kernels. This file is plain C, because both sides read it.
#ifndef PRIMITIVES_DEVICE_ARGUMENTS_H_
#define PRIMITIVES_DEVICE_ARGUMENTS_H_

#include <stdbool.h>
#include <stdint.h>

// The start of a call's scratch, which the slots follow. Scratch that is not numbered is all zero
// between calls, so whoever writes to it arranges for the clearing.
typedef struct {
  uint32_t scheme_counter;
  uint32_t blocks_done;  // is used under a user's scheme; see finishes_reduction()
  uint32_t padding[28];  // the counters are busy at once, so each has its own cache line
  uint64_t used_bytes;   // tells a second launch how much a length on the device left to clear
  uint64_t ticket;       // the next tile, below the number of the call
  uint32_t more_padding[30];
} gp_scratch;

// gp_grid.scratch_mode. With none of these bits set, the scheme finishes the call.
enum {
  GP_SCRATCH_NUMBERED = 1,  // Slots carry the call's number, and are left as they are.
  GP_SCRATCH_ZEROED = 2,    // The scheme asked for numbers, but the scratch must end as zero.
  GP_SCRATCH_WITHOUT_TICKETS = 4,  // With either: the grid is resident, and block i takes tile i.
};

// Every kernel's arguments begin with a gp_grid.
typedef struct {
  gp_scratch *scratch;  // NULL when no block depends on another
  // The bytes to clear. In numbered scratch, they are all that any call may have written.
  uint64_t scratch_bytes;
  uint32_t scratch_mode;
  uint32_t parts;  // are logical pieces of work. They, not the grid, fix the order of operations.
  uint32_t scheme;
  uint32_t length_bytes;  // of gp_carry.length; 0 if there is none
} gp_grid;

// A grid that draws tiles; see tile.cuh.
typedef struct {
  gp_grid grid;
  uint64_t n;
  uint32_t items;              // are the items in each tile, or their average
  uint32_t prefetch_distance;  // in items
  uint32_t early_parts;        // are prefetched before their tickets are drawn
  int32_t direction;           // 1, or -1 in reverse
} gp_tiles;

// How the first wave of parts starts to load; see await_pace().
typedef struct __attribute__((aligned(4))) {
  uint16_t at_once;  // are the parts that need not wait, one on each SM
  uint16_t clocks;   // from each later part to the next; 0: no part waits
} gp_pace;

enum { GP_MAX_STATE_BYTES = 64 };

// Room for a value of any operator.
typedef struct {
  uint64_t words[GP_MAX_STATE_BYTES / sizeof(uint64_t)];
} gp_state;

// A reduction's result before it is rounded to the output type.
typedef struct {
  uint64_t has_items;
  gp_state state;
} gp_partial;

// What a call continues from, and what it passes on. A total here is a gp_partial, unless the
// family has a form of its own. The struct's alignment rounds the size of a kernel's parameters:
// the driver takes 0.2 microseconds longer to launch with an odd number of 8-byte words.
typedef struct __attribute__((aligned(16))) {
  void *partial_out;  // unless NULL, a flat call writes its total here, and nothing to its sink
  uint32_t partial_count;
  bool has_init;
  bool partials_descend;   // The partials count from the last to the first.
  uint16_t partial_pitch;  // are the bytes from one partial to the next
  // Few calls read the fields below, and each cache line of parameters that a kernel reads is a
  // miss.
  const void *init;      // on the device, or NULL for the operator's init_copy
  const void *partials;  // totals that come between `init` and the items
  const void *length;    // see length.cuh
} gp_carry;

#endif  // PRIMITIVES_DEVICE_ARGUMENTS_H_
