#include "primitives/families/axes/view.h"

#include <inttypes.h>

#include "primitives/families/axes/layout/dimensions.h"

enum { FIRST_VIEW_BYTES = offsetof(gpu_view, second_strides) + sizeof(int64_t *) };

static gpu_status check_axes(const gpu_view *view, bool scans) {
  if (view->ndim > GP_MAX_DIMENSIONS)
    return GP_INVALID("view.ndim is %u, and a view has up to %d dimensions", view->ndim,
                      GP_MAX_DIMENSIONS);
  if (view->axes >> view->ndim) {
    return GP_INVALID(
        "view.axes is 0x%x, which names an axis beyond the view's %u dimensions; set bit d to work "
        "along dimension d",
        view->axes, view->ndim);
  }
  if (scans && __builtin_popcount(view->axes) != 1) {
    return GP_INVALID(
        "view.axes is 0x%x, and a scan takes exactly one axis; set bit d to work along dimension d",
        view->axes);
  }
  return GPU_OK;
}

static gpu_status check_shape(const gpu_view *view) {
  if (view->ndim > 0 && !view->shape) return GP_INVALID("view.shape is NULL");
  uint64_t items = 1;
  for (uint32_t d = 0; d < view->ndim; ++d) {
    const int64_t extent = view->shape[d];
    if (extent < 0) return GP_INVALID("view.shape[%u] is negative, %" PRId64, d, extent);
    if (__builtin_mul_overflow(items, gp_max(extent, 1), &items) || items > GP_MOST_ITEMS)
      return GP_INVALID("view.shape[%u] is %" PRId64 ", and the view's size overflows", d, extent);
  }
  return GPU_OK;
}

// Checks the reach of the dimensions in the set `used`.
static gpu_status check_reach(const gpu_view *view, const char *name, const int64_t *strides,
                              uint32_t used) {
  uint64_t total = 0;
  for (uint32_t d = 0; strides && d < view->ndim; ++d) {
    if (!(used >> d & 1)) continue;
    uint64_t reach = 0;
    if (__builtin_mul_overflow(view->shape[d] - 1, gp_magnitude(strides[d]), &reach) ||
        reach > GP_MOST_ITEMS - total)
      return GP_INVALID("view.%s[%u] is %" PRId64 ", and its offsets overflow", name, d,
                        strides[d]);
    total += reach;
  }
  return GPU_OK;
}

// Each stride must exceed the reach of the strides that are no larger.
static gpu_status check_outputs_apart(const gpu_view *view, uint32_t used) {
  const int64_t *strides = view->out_strides;
  for (uint32_t d = 0; strides && d < view->ndim; ++d) {
    if (!(used >> d & 1)) continue;
    uint64_t reach = 0;
    for (uint32_t other = 0; other < view->ndim; ++other) {
      if (other != d && used >> other & 1 &&
          gp_magnitude(strides[other]) <= gp_magnitude(strides[d]))
        reach += (view->shape[other] - 1) * gp_magnitude(strides[other]);
    }
    if (gp_magnitude(strides[d]) <= reach) {
      return GP_INVALID("view.out_strides[%u] is %" PRId64
                        ", so outputs may overlap; its magnitude must exceed %" PRIu64
                        ", the reach of the smaller strides",
                        d, strides[d], reach);
    }
  }
  return GPU_OK;
}

// Finds the set of dimensions whose extent is 0, and the set whose extent is more than 1.
static void classify(const gpu_view *view, uint32_t *empty, uint32_t *long_ones) {
  *empty = *long_ones = 0;
  for (uint32_t d = 0; d < view->ndim; ++d) {
    *empty |= (uint32_t)(view->shape[d] == 0) << d;
    *long_ones |= (uint32_t)(view->shape[d] > 1) << d;
  }
}

static uint32_t output_dimensions(const gpu_view *view, bool scans) {
  return scans ? ~0U : ~view->axes;
}

gpu_status gp_read_view(const gpu_view *view, bool scans, gpu_view *copy) {
  GP_TRY(gp_read_struct("view", view, FIRST_VIEW_BYTES, copy, sizeof(*copy)));
  GP_TRY(check_axes(view, scans));
  GP_TRY(check_shape(view));
  uint32_t empty = 0;
  uint32_t long_ones = 0;
  classify(view, &empty, &long_ones);
  if (!empty) GP_TRY(check_reach(view, "strides", view->strides, long_ones));
  const uint32_t written = output_dimensions(view, scans);
  if (!(empty & written)) {
    GP_TRY(check_reach(view, "out_strides", view->out_strides, long_ones & written));
    GP_TRY(check_outputs_apart(view, long_ones & written));
  }
  return GPU_OK;
}

gpu_status gp_check_second_strides(const gpu_view *view, bool has_factor) {
  uint32_t empty = 0;
  uint32_t long_ones = 0;
  classify(view, &empty, &long_ones);
  if (empty) return GPU_OK;
  if (has_factor && view->second_strides)
    return GP_INVALID("view.second_strides is set, but options.params stands in for `second`");
  return check_reach(view, "second_strides", view->second_strides, long_ones);
}

bool gp_view_has_no_outputs(const gpu_view *view, bool scans) {
  uint32_t empty = 0;
  uint32_t long_ones = 0;
  classify(view, &empty, &long_ones);
  return empty & output_dimensions(view, scans);
}

// Widens a buffer to the reach of the dimensions in the set `used`. NULL strides are dense ones.
static void spread(gp_buffer *buffer, const gpu_view *view, const int64_t *strides, uint32_t used) {
  if (buffer->count == 0) return;
  gp_reach reach = {0};
  for (uint32_t d = 0; d < view->ndim; ++d) {
    if (used >> d & 1)
      gp_extend(&reach, view->shape[d], strides ? strides[d] : (int64_t)reach.above + 1);
  }
  buffer->below = reach.below;
  buffer->count = reach.below + reach.above + 1;
}

void gp_spread_input(const gpu_view *view, gp_buffer *in) { spread(in, view, view->strides, ~0U); }

void gp_spread_second(const gpu_view *view, gp_buffer *second) {
  if (second) spread(second, view, view->second_strides ?: view->strides, ~0U);
}

void gp_spread_output(const gpu_view *view, bool scans, gp_buffer *out) {
  spread(out, view, view->out_strides, output_dimensions(view, scans));
}

void gp_spread_init(const gpu_view *view, bool scans, gp_buffer *init) {
  spread(init, view, scans ? NULL : view->out_strides, ~view->axes);
}

static bool strides_agree(const gp_dimension_list *list) {
  for (uint32_t i = 0; i < list->count; ++i) {
    if (list->at[i].in != list->at[i].out) return false;
  }
  return true;
}

bool gp_may_scan_in_place(const gpu_view *view) {
  gp_dimensions all;
  gp_list_dimensions(view, true, false, &all);
  return strides_agree(&all.kept) && strides_agree(&all.worked);
}
