#include "tests/support/views/sampled_view.h"

#include <math.h>

#include "tests/support/reference/numbers.h"

const char *const view_kind_names[VIEW_KINDS] = {"dense", "sliced", "permuted", "sliced+permuted",
                                                 "repeating"};

// The long dimensions share what the short ones leave, and a third of them are powers of two.
static void sample_shape(uint64_t *seed, int64_t items, sampled_view *view) {
  const int64_t always_long = random_below(seed, view->ndim);
  double weights[MOST_SAMPLED_DIMENSIONS] = {0};
  double total_weight = 0;
  double left = (double)items;
  for (uint32_t d = 0; d < view->ndim; ++d) {
    if (d == always_long || random_below(seed, 3) == 0) {
      total_weight += weights[d] = (double)(1 + random_below(seed, 3));
    } else {
      left /= (double)(view->shape[d] = 2 + random_below(seed, 7));
    }
  }
  for (uint32_t d = 0; d < view->ndim; ++d) {
    if (weights[d] == 0) continue;
    const double bits = log2(left) * weights[d] / total_weight;
    view->shape[d] = (int64_t)fmax(exp2(random_below(seed, 3) == 0 ? round(bits) : bits), 2);
    left /= (double)view->shape[d];
    total_weight -= weights[d];
  }
}

// A slice drops one place from either end, or drops up to half of the places, or takes every other.
static void lay_out(uint64_t *seed, uint32_t sliced, sampled_view *view) {
  int64_t stride = 1;
  for (uint32_t d = view->ndim; d-- > 0;) {
    const int64_t extent = view->shape[d];
    const int64_t way = sliced >> d & 1 ? random_below(seed, 4) : -1;
    const int64_t dropped[] = {0, 1, 1, 1 + random_below(seed, extent), extent};
    view->strides[d] = way == 3 ? 2 * stride : stride;
    if (way == 0) view->first += stride;
    stride *= extent + dropped[way + 1];
  }
}

static void swap(int64_t *numbers, int64_t a, int64_t b) {
  const int64_t held = numbers[a];
  numbers[a] = numbers[b];
  numbers[b] = held;
}

static void permute(uint64_t *seed, sampled_view *view) {
  for (bool has_moved = false; !has_moved;) {
    for (int64_t d = 1; d < view->ndim; ++d) {
      const int64_t other = random_below(seed, d + 1);
      swap(view->shape, d, other);
      swap(view->strides, d, other);
      has_moved |= other != d;
    }
  }
}

static void repeat(uint64_t *seed, sampled_view *view) {
  const int64_t d = random_below(seed, view->ndim);
  const int64_t other = (d + 1 + random_below(seed, view->ndim - 1)) % view->ndim;
  const int64_t extent = view->shape[d];
  view->shape[d] = 1;
  lay_out(seed, 0, view);
  view->shape[d] = extent;
  view->strides[d] = random_below(seed, 2) ? 0 : view->strides[other];
}

sampled_view sample_view(uint64_t *seed, view_kind kind, int64_t items, bool scans) {
  sampled_view view = {.ndim = (uint32_t)(2 + random_below(seed, MOST_SAMPLED_DIMENSIONS - 1))};
  view.axes =
      scans ? 1U << random_below(seed, view.ndim) : 1 + random_below(seed, (1 << view.ndim) - 1);
  sample_shape(seed, items, &view);
  // To slice the first dimension would only make a shorter array.
  uint32_t sliced = 0;
  for (int i = 0; i < 2 && (kind == SLICED || kind == SLICED_AND_PERMUTED); ++i)
    sliced |= 2U << random_below(seed, view.ndim - 1);
  lay_out(seed, sliced, &view);
  if (kind == PERMUTED || kind == SLICED_AND_PERMUTED) permute(seed, &view);
  if (kind == REPEATING) repeat(seed, &view);
  return view;
}

int64_t count_places(const sampled_view *view, uint32_t dimensions) {
  int64_t places = 1;
  for (uint32_t d = 0; d < view->ndim; ++d) places *= dimensions >> d & 1 ? view->shape[d] : 1;
  return places;
}

int64_t count_array_items(const sampled_view *view) {
  int64_t last = view->first;
  for (uint32_t d = 0; d < view->ndim; ++d) last += (view->shape[d] - 1) * view->strides[d];
  return last + 1;
}
