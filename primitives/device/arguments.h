// What the host hands to every family's kernels. Plain C, because both sides read it.
#ifndef PRIMITIVES_DEVICE_ARGUMENTS_H_
#define PRIMITIVES_DEVICE_ARGUMENTS_H_

#include <stdbool.h>
#include <stdint.h>

// The start of a call's scratch; slots follow it. Unless it is numbered, all of it is zero between
// calls: whoever writes to it arranges for the clearing.
typedef struct {
  uint32_t scheme_counter;
  uint32_t blocks_done;  // with a user's scheme; see finishes_reduction()
  uint32_t padding[28];  // the counters are busy at once, so each has its own cache line
  uint64_t used_bytes;   // tells a second launch how much a length on the device left to clear
  uint64_t ticket;       // the next tile, below the number of the call
  uint32_t more_padding[30];
} gp_scratch;

// Every kernel's arguments begin with this, and it begins as a gp_grant does.
typedef struct {
  gp_scratch *scratch;  // NULL when no block depends on another
  uint64_t scratch_bytes;
  uint32_t granted;
  uint32_t parts;  // logical pieces of work; they, not the grid, fix the order of operations
  uint32_t scheme;
  uint32_t length_bytes;  // of gp_carry.length; 0: there is none
} gp_grid;

// A grid that draws tiles; see tile.cuh.
typedef struct {
  gp_grid grid;
  uint64_t n;
  uint32_t items;              // of each, or on average
  uint32_t prefetch_distance;  // in items
  uint32_t early_parts;        // fetched before their tickets are drawn
  int32_t direction;           // 1, or -1 in reverse
} gp_tiles;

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
// family has a form of its own. Its alignment rounds the size of a kernel's parameters:
// the driver takes 0.2 microseconds longer to launch with an odd number of 8-byte words.
typedef struct __attribute__((aligned(16))) {
  void *partial_out;  // unless NULL, a flat call writes its total here, and nothing to its sink
  uint32_t partial_count;
  bool has_init;
  bool partials_descend;   // they count from the last to the first
  uint16_t partial_pitch;  // the bytes from one of them to the next
  // Few calls read the rest, and each line of parameters that a kernel reads is a cache miss.
  const void *init;      // on the device, or NULL for the operator's init_copy
  const void *partials;  // totals that come between `init` and the items
  const void *length;    // see length.cuh
} gp_carry;

#endif  // PRIMITIVES_DEVICE_ARGUMENTS_H_
