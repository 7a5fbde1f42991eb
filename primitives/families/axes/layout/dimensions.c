#include "primitives/families/axes/layout/dimensions.h"

void gp_list_dimensions(const gpu_view *view, bool scans, bool is_paired, gp_dimensions *all) {
  all->kept.count = all->worked.count = 0;
  all->in_origin = all->out_origin = 0;
  all->second_origin = 0;
  all->is_paired = all->second_is_alike = is_paired;
  all->keeps_extent_of_one = false;
  uint64_t items = 1;
  uint64_t outputs = 1;
  uint64_t indices = 1;
  for (uint32_t d = view->ndim; d-- > 0;) {
    const bool is_worked = view->axes >> d & 1;
    const uint64_t extent = (uint64_t)view->shape[d];
    all->keeps_extent_of_one |= extent == 1 && !is_worked;
    if (extent == 1) continue;
    gp_dimension dimension = {.extent = extent,
                              .in = view->strides ? view->strides[d] : (int64_t)items};
    items *= extent;
    if (scans || !is_worked) {
      dimension.out = view->out_strides ? view->out_strides[d] : (int64_t)outputs;
      outputs *= extent;
    } else {
      dimension.index = indices;
      indices *= extent;
    }
    if (is_paired)
      dimension.index = (uint64_t)(view->second_strides ? view->second_strides[d] : dimension.in);
    all->second_is_alike &= dimension.index == (uint64_t)dimension.in;
    gp_dimension_list *list = is_worked ? &all->worked : &all->kept;
    list->at[list->count++] = dimension;
  }
}

uint64_t gp_product(const gp_dimension_list *list) {
  uint64_t product = 1;
  for (uint32_t i = 0; i < list->count; ++i) product *= list->at[i].extent;
  return product;
}

gp_reach gp_reach_of_input(const gp_dimensions *all) {
  gp_reach reach = {0};
  for (uint32_t i = 0; i < all->kept.count + all->worked.count; ++i) {
    const gp_dimension *d =
        i < all->kept.count ? &all->kept.at[i] : &all->worked.at[i - all->kept.count];
    gp_extend(&reach, d->extent, d->in);
  }
  return reach;
}

static void turn_round(gp_dimensions *all, gp_dimension *d) {
  all->in_origin += (int64_t)(d->extent - 1) * d->in;
  all->out_origin += (int64_t)(d->extent - 1) * d->out;
  all->second_origin += (d->extent - 1) * d->index;
  d->in = -d->in;
  d->out = -d->out;
  d->index = -d->index;
}

static void turn_forward(gp_dimensions *all, gp_dimension_list *list) {
  for (uint32_t i = 0; i < list->count; ++i) {
    if (list->at[i].in < 0) turn_round(all, &list->at[i]);
  }
}

static void sort(gp_dimension_list *list) {
  for (uint32_t i = 1; i < list->count; ++i) {
    const gp_dimension moved = list->at[i];
    uint32_t to = i;
    for (; to > 0 && gp_is_inside(moved, list->at[to - 1]); --to) list->at[to] = list->at[to - 1];
    list->at[to] = moved;
  }
}

static bool continues(gp_dimension inner, gp_dimension outer) {
  return outer.in == inner.in * (int64_t)inner.extent &&
         outer.out == inner.out * (int64_t)inner.extent &&
         outer.index == inner.index * inner.extent;
}

static void merge(gp_dimension_list *list) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < list->count; ++i) {
    if (count > 0 && continues(list->at[count - 1], list->at[i])) {
      list->at[count - 1].extent *= list->at[i].extent;
    } else {
      list->at[count++] = list->at[i];
    }
  }
  list->count = count;
}

void gp_simplify(gp_dimensions *all, gp_order order) {
  gp_dimension_list *worked = &all->worked;
  const bool has_indices = order == GP_INDEXED_ORDER || all->is_paired;
  for (uint32_t i = 0; !has_indices && i < worked->count; ++i) worked->at[i].index = 0;
  if (order == GP_REVERSE_ORDER && worked->count > 0) turn_round(all, &worked->at[0]);
  if (order == GP_ANY_ORDER) turn_forward(all, worked);
  if (order == GP_ANY_ORDER || order == GP_INDEXED_ORDER) sort(worked);
  merge(worked);
  turn_forward(all, &all->kept);
  sort(&all->kept);
  merge(&all->kept);
}

void gp_drop_input(gp_dimensions *all) {
  if (gp_product(&all->kept) == 0) all->kept.count = 0;
  for (uint32_t i = 0; i < all->kept.count; ++i) all->kept.at[i].in = 0;
  all->worked.count = 0;
}
