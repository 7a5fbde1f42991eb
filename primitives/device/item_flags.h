// The arguments and limits of tiles whose workers each flag some of their items; see
// item_flags.cuh.
#ifndef PRIMITIVES_DEVICE_ITEM_FLAGS_H_
#define PRIMITIVES_DEVICE_ITEM_FLAGS_H_

#include "primitives/device/sizes.h"

enum {
  // A worker's flags are the bits of one word. Workers that lie an odd number of items apart read
  // different banks.
  GP_MOST_FLAGS = 63,
  // Each warp spends some 700 instructions on any tile, which is too many for 63 bytes in each
  // lane. So a worker's share may be two *stints* of up to this many items, each with its own word.
  GP_STINT_ITEMS = 56,
  // Flags are made this many at a time, so the last batch may read past the items.
  GP_FLAG_BATCH = 8,
  // A predicate that reads arrays by index waits for one load after another. So an SM has more
  // blocks, and a worker has only this many whole batches, which leaves room for the L1.
  GP_INDEXING_BLOCKS_PER_SM = 6,
  GP_MOST_INDEXING_FLAGS = 3 * GP_FLAG_BATCH,
  GP_POSITION_BYTES = 2,                 // in a list of flagged items
  GP_LIST_OVERHANG = GP_MOST_FLAGS + 1,  // a worker lists all of its flags, if any is wanted

  GP_FEWEST_FLAGS = 5,  // are a worker's share in one of several tiles
  // Testing every bit lists the flags sooner than finding the set bits does, but takes more
  // instructions. Finding pays where the flags are fewer than half of a tile's items beyond this
  // many.
  GP_SMALL_TILE_ITEMS = 4096,
};

// Shared memory for a list.
#define GP_LIST_ROOM(listed) (((listed) + 2 * GP_LIST_OVERHANG) * GP_POSITION_BYTES)

// The code for stints and for packing bytes costs other calls 0.3 microseconds, or up to 8%, so it
// has a kernel of its own.
enum { GP_FLAGS_PLAIN, GP_FLAGS_IN_STINTS };
enum { GP_BOTH_FLAG_VARIANTS = 1 << GP_FLAGS_PLAIN | 1 << GP_FLAGS_IN_STINTS };

typedef struct {
  gp_tiles tiles;
  gp_pace pace;
  uint32_t listed;       // the positions that a tile's list holds
  uint32_t index_bytes;  // of the counts, indices and lengths that the call writes
} gp_flagged_tiles;

// Enough of a gpu_type to compare its numbers by their bits.
typedef struct {
  uint64_t infinity;  // 0 for an integer
  uint32_t bytes;
  bool is_signed;
} gp_format;

#endif  // PRIMITIVES_DEVICE_ITEM_FLAGS_H_
