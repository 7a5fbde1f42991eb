// Seeded random views of the kinds that programs make, for the benchmark and the tests. They have 2
// to 6 dimensions, about half of which are 2 to 8 long.
#ifndef TESTS_SUPPORT_VIEWS_SAMPLED_VIEW_H_
#define TESTS_SUPPORT_VIEWS_SAMPLED_VIEW_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_SAMPLED_DIMENSIONS = 6 };

// A repeating view has a dimension that is broadcast, or that slides a window over another.
typedef enum { DENSE, SLICED, PERMUTED, SLICED_AND_PERMUTED, REPEATING, VIEW_KINDS } view_kind;

extern const char *const view_kind_names[VIEW_KINDS];

typedef struct {
  uint32_t ndim, axes;
  int64_t shape[MOST_SAMPLED_DIMENSIONS], strides[MOST_SAMPLED_DIMENSIONS];
  int64_t first;  // counts the items of the array that come before the view's first
} sampled_view;

// The view has about `items` items, and one axis if it `scans`.
sampled_view sample_view(uint64_t *seed, view_kind kind, int64_t items, bool scans);

// Counts the places that the dimensions in the set `dimensions` span.
int64_t count_places(const sampled_view *view, uint32_t dimensions);

// Counts the items of the array, up to the view's last.
int64_t count_array_items(const sampled_view *view);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_SUPPORT_VIEWS_SAMPLED_VIEW_H_
