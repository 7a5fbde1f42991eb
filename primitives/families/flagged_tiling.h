// The layout that selections and calls by key share: tiles whose workers each flag some of their
// items, as passing or as ending a run.
#ifndef PRIMITIVES_FAMILIES_FLAGGED_TILING_H_
#define PRIMITIVES_FAMILIES_FLAGGED_TILING_H_

#include "primitives/device/item_flags.h"
#include "primitives/device/kernels.h"
#include "primitives/host/call/work.h"

// What a family's tiles cost, in bytes.
typedef struct {
  uint32_t shared, read;  // for each item
  uint32_t written;       // for each item, if every item has an output
  uint32_t saved;         // of each item's shared memory, if the list holds only half of the items
  uint32_t fixed_shared;
  uint32_t value, state;     // are the operator's value, and what a tile posts
  bool is_slow;              // A worker has more than one thing to do with each flag.
  bool is_dear;              // A worker goes over each item twice, or an item is several words.
  bool has_stints;           // A worker's share may be two stints.
  bool writes_only_indices;  // A tile may write several times the bytes that it reads.
  bool takes_index;          // See GP_INDEXING_BLOCKS_PER_SM.
  bool saves_scratch;        // See GP_ROOMY_SLOT_WORDS.
  bool looks_back_over_all;  // The last tile hears from every other.
} gp_flagged_costs;

// The caller sets the launch's shared memory.
gp_flagged_tiles gp_lay_out_flagged(const gp_work *work, gp_flagged_costs costs, gp_launch *launch);

// `may_pack` gives shorter shares the kernel of stints too, because that kernel alone packs bytes.
gp_variant gp_flagged_variant(const gp_flagged_tiles *flagged, bool may_pack);

GP_C_FUNCTION gp_format gp_format_of(gpu_type type);

#endif  // PRIMITIVES_FAMILIES_FLAGGED_TILING_H_
