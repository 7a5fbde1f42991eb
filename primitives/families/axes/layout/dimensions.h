// A view as few dimensions as can be, in the order of its input's memory. A dimension is *worked*
// if the call reduces or scans along it, and otherwise *kept*.
#ifndef PRIMITIVES_FAMILIES_AXES_LAYOUT_DIMENSIONS_H_
#define PRIMITIVES_FAMILIES_AXES_LAYOUT_DIMENSIONS_H_

#include "primitives/families/axes/args.h"

// Strides are in items.
typedef struct {
  uint64_t extent;
  int64_t in, out;
  uint64_t index;  // is the stride in an arg-reduction's indices, or else in the follower
} gp_dimension;

typedef struct {
  uint32_t count;
  gp_dimension at[GP_MAX_DIMENSIONS];  // innermost first, and none of extent 1
} gp_dimension_list;

typedef struct {
  gp_dimension_list kept, worked;
  // The origins are where the arrays start, as some dimensions may have been reversed.
  int64_t in_origin, out_origin;
  uint64_t follower_origin;
  bool is_paired, second_leads;
  bool keeps_extent_of_one;  // The view has a kept dimension that the lists leave out.
} gp_dimensions;

static inline uint64_t gp_magnitude(int64_t stride) {
  return stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
}

// Broadcast dimensions count as outermost.
static inline bool gp_is_inside(gp_dimension a, gp_dimension b) {
  return gp_magnitude(a.in) - 1 < gp_magnitude(b.in) - 1;
}

// Lists a sound view's dimensions, last first, and fills in the strides that the view omits.
void gp_list_dimensions(const gpu_view *view, bool scans, bool is_paired, gp_dimensions *all);

// Returns the product of the extents.
uint64_t gp_product(const gp_dimension_list *list);

// How far offsets reach below and above that of the item whose indices are all zero.
typedef struct {
  uint64_t below, above;
} gp_reach;

static inline void gp_extend(gp_reach *reach, uint64_t extent, int64_t stride) {
  *(stride < 0 ? &reach->below : &reach->above) += (extent - 1) * gp_magnitude(stride);
}

// The dimensions must not have been simplified. Alignment is left for the tile to say.
gp_bounds gp_bounds_of_input(const gp_dimensions *all, bool is_follower);

// The view is a scan's, and has items.
gp_line_numbering gp_number_lines(const gpu_view *view);

// What may be done to the order of a line's items.
typedef enum {
  GP_ANY_ORDER,
  GP_INDEXED_ORDER,  // any, if indices go with the items and rise along each dimension
  GP_GIVEN_ORDER,
  GP_REVERSE_ORDER,  // of a scan's one dimension
} gp_order;

// Reverses, sorts and merges the dimensions, as far as the order allows.
void gp_simplify(gp_dimensions *all, gp_order order);

// Leaves nothing of an empty view but the results that a reduction of no items has.
void gp_drop_input(gp_dimensions *all);

#endif  // PRIMITIVES_FAMILIES_AXES_LAYOUT_DIMENSIONS_H_
