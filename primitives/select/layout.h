// A selection's arguments and layout.
#ifndef PRIMITIVES_SELECT_LAYOUT_H_
#define PRIMITIVES_SELECT_LAYOUT_H_

#include "primitives/device/marks.h"

enum { GP_SELECT_MOST_ITEM_BYTES = 256 };

typedef struct {
  gp_marked_tiles marked;
  const void *in;      // NULL if no items are wanted
  const void *tested;  // NULL if those items are what is tested
  void *out, *out_rest;
  int64_t *out_indices, *out_count;
  uint16_t item_bytes, word_bytes;  // items move as words
  gpu_compare compare;
  gp_format format;  // of what is tested
} gp_select_args;

// The bytes of an item of each array that is staged, or else 0.
typedef struct {
  uint32_t item, alignment, tested;
  bool keeps_rest;  // the items that do not pass
} gp_select_sizes;

// A tile's shared memory has its items, then what is tested, which its list of positions replaces.
static inline gp_select_args gp_lay_out_select(gp_device device, gp_select_sizes sizes, uint64_t n,
                                               const gpu_options *options, gp_launch *launch) {
  gp_marked_costs costs = {};
  costs.read = sizes.item + sizes.tested;
  costs.shared = sizes.item + (uint32_t)gp_max(sizes.tested, GP_POSITION_BYTES);
  costs.saved = sizes.tested < GP_POSITION_BYTES && !sizes.keeps_rest ? GP_POSITION_BYTES / 2 : 0;
  costs.is_slow = sizes.keeps_rest;
  costs.is_dear = sizes.item > sizeof(uint64_t);
  costs.state = sizeof(uint64_t);

  gp_select_args args = {};
  args.marked = gp_lay_out_marked(device, costs, n, options, launch);
  args.item_bytes = (uint16_t)sizes.item;
  args.word_bytes = (uint16_t)gp_min(sizes.alignment, sizeof(uint64_t));
  const uint32_t items = args.marked.tiles.items;
  launch->shared_bytes = GP_STAGED_BYTES(items, sizes.item) +
                         (uint32_t)gp_max(GP_STAGED_BYTES(items + GP_MARK_BATCH, sizes.tested),
                                          GP_LIST_ROOM(args.marked.listed));
  return args;
}

#endif  // PRIMITIVES_SELECT_LAYOUT_H_
