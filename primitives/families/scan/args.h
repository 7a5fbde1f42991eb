// A flat scan's arguments, and the rules that its layout and its kernels share.
#ifndef PRIMITIVES_FAMILIES_SCAN_ARGS_H_
#define PRIMITIVES_FAMILIES_SCAN_ARGS_H_

#include "primitives/device/kernels.h"

// A tile is either *staged* in shared memory, or *held* in registers.
enum { GP_SCAN_STAGED, GP_SCAN_HELD, GP_SCAN_STAGED_TO_LENGTH };

enum {
  // A staged scan whose outputs replace its items does better with one more block on an SM than
  // other tiles have, above all between 8 and 64 MiB.
  GP_SCAN_BLOCKS_PER_SM = 5,
  // A wider value would spill from the registers that so many blocks leave.
  GP_SCAN_NARROW_VALUE_BYTES = 8,
  // This many of a thread's registers hold values. The thread has as many again for everything
  // else.
  GP_HELD_WORDS = 32,
};

#define GP_LARGER(a, b) ((a) > (b) ? (a) : (b))

// The items in a lane's slice of a held tile, and the sweeps that a warp has; see sweeps.cuh.
#define GP_HELD_SLICE(item_bytes, output_bytes)           \
  (16 % (item_bytes) != 0 || 16 % (output_bytes) != 0 ? 1 \
                                                      : 16 / GP_LARGER(item_bytes, output_bytes))
#define GP_HELD_SWEEPS(slice, item_bytes, value_bytes) \
  (GP_HELD_WORDS / ((slice) * ((GP_LARGER(item_bytes, value_bytes) + 3) / 4)))

// Staged slices that lie an odd number of these units apart are in different banks.
#define GP_SLICE_UNIT(sizes) GP_LARGER(4 / (sizes).output, 1)
#define GP_STAGED_ITEM_BYTES(sizes) \
  ((sizes).input + (sizes).second + ((sizes).output_is_input ? 0 : (sizes).output))

// Sweeps take too much combining for the long calls of a scaled or bulky operator that widens.
GP_CONSTANT bool gp_may_hold_tiles(gp_sizes sizes) {
  if (sizes.output > sizes.input && (sizes.is_scaled || sizes.is_bulky)) return false;
  return sizes.input <= 16 && sizes.value <= 16 && !sizes.converts && !sizes.second &&
         GP_HELD_SWEEPS(GP_HELD_SLICE(sizes.input, sizes.output), sizes.input, sizes.value) > 1;
}

GP_CONSTANT uint32_t gp_scan_variants(gp_sizes sizes, bool has_length) {
  if (has_length) return 1U << GP_SCAN_STAGED_TO_LENGTH;
  return 1U << GP_SCAN_STAGED | (uint32_t)gp_may_hold_tiles(sizes) << GP_SCAN_HELD;
}

typedef struct {
  gp_tiles tiles;
  // Each of the first paced_tiles starts to load once the tile `pace` before it has loaded.
  uint32_t paced_tiles, pace;
  bool exclusive;
} gp_scan_args;

GP_C_FUNCTION gpu_status gpu_internal_scan(struct gp_template *op, gpu_primitive primitive,
                                           size_t n);

#endif  // PRIMITIVES_FAMILIES_SCAN_ARGS_H_
