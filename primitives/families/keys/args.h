// The arguments of calls on runs of equal keys, and the rules that layouts and kernels share.
#ifndef PRIMITIVES_FAMILIES_KEYS_ARGS_H_
#define PRIMITIVES_FAMILIES_KEYS_ARGS_H_

#include "primitives/device/item_flags.h"
#include "primitives/device/kernels.h"

// A scan of more full-sized tiles than this is bound by DRAM. Such a scan is 2% quicker if each
// tile waits for all earlier ones, because the tiles then write in order.
enum { GP_MOST_HURRYING_TILES = 12 * GP_TUNED_WAVE_PARTS };

// Shared memory for a tile's keys, the next tile's first key, and whatever flagging reads past that
// key.
#define GP_KEY_ROOM(items, key_bytes) GP_STAGED_BYTES((items) + 1 + GP_FLAG_BATCH, key_bytes)

// The items of an operator that fetches or widens take far more room in a tile than in their array.
// A tile then covers little input, so its slot must be small for the scratch to stay within its
// bound.
#define GP_SAVES_SCRATCH(sizes) ((sizes).fetches || (sizes).output > 4 * (sizes).input)

typedef struct {
  gp_flagged_tiles flagged;
  const void *keys;
  void *out_keys;
  void *out_count;
  gp_format format;  // of the keys
  bool exclusive;
} gp_key_args;

// What a call by key has besides its items and results. A scan has no out_keys and no out_count.
typedef struct {
  const void *keys;
  gpu_type key_type;
  gp_extent own_key;  // is that of a key of the CUDA header that is no gpu_type, and otherwise zero
  bool loads_keys;    // The header has a functor in the place of `keys`.
  void *out_keys;
  void *out_count;
} gp_keys;

GP_C_FUNCTION gpu_status gpu_internal_by_key(struct gp_template *op, gpu_primitive primitive,
                                             size_t n, gp_keys keys);

#endif  // PRIMITIVES_FAMILIES_KEYS_ARGS_H_
