#include "primitives/families/axes/layout/dimensions.h"

#include "primitives/device/sizes.h"

static uint32_t count_dimensions(const gp_dimensions *all) {
  return all->worked.count + all->kept.count;
}

// The worked dimensions come first. This is a macro, so that it serves const dimensions too.
#define DIMENSION_AT(all, i) \
  ((i) < (all)->worked.count ? &(all)->worked.at[i] : &(all)->kept.at[(i) - (all)->worked.count])

// The input that is broadcast less should lead. But the bits may not depend on a batch, so the
// outer dimensions have a say only if the inputs lie alike in all the others.
static bool second_should_lead(const gp_dimensions *all) {
  uint64_t outermost_worked = 0;
  for (uint32_t i = 0; i < all->worked.count; ++i)
    outermost_worked = gp_max(outermost_worked, gp_magnitude((int64_t)all->worked.at[i].index));
  struct {
    uint64_t of_first, of_second;
  } inner = {1, 1}, outer = {1, 1};
  bool lie_alike = true;
  for (uint32_t i = 0; i < count_dimensions(all); ++i) {
    const gp_dimension *d = DIMENSION_AT(all, i);
    const int64_t second = (int64_t)d->index;
    const bool is_inner =
        i < all->worked.count || (second != 0 && gp_magnitude(second) < outermost_worked);
    lie_alike &= !is_inner || second == d->in;
    if (d->in != 0) (is_inner ? &inner : &outer)->of_first *= d->extent;
    if (second != 0) (is_inner ? &inner : &outer)->of_second *= d->extent;
  }
  return lie_alike ? outer.of_second > outer.of_first : inner.of_second > inner.of_first;
}

void gp_list_dimensions(const gpu_view *view, bool scans, bool is_paired, gp_dimensions *all) {
  all->kept.count = all->worked.count = 0;
  all->in_origin = all->out_origin = 0;
  all->follower_origin = 0;
  all->is_paired = is_paired;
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
    gp_dimension_list *list = is_worked ? &all->worked : &all->kept;
    list->at[list->count++] = dimension;
  }
  all->second_leads = is_paired && second_should_lead(all);
  for (uint32_t i = 0; all->second_leads && i < count_dimensions(all); ++i) {
    gp_dimension *d = DIMENSION_AT(all, i);
    *d = (gp_dimension){
        .extent = d->extent, .in = (int64_t)d->index, .out = d->out, .index = (uint64_t)d->in};
  }
}

uint64_t gp_product(const gp_dimension_list *list) {
  uint64_t product = 1;
  for (uint32_t i = 0; i < list->count; ++i) product *= list->at[i].extent;
  return product;
}

gp_bounds gp_bounds_of_input(const gp_dimensions *all, bool is_follower) {
  gp_reach reach = {0};
  for (uint32_t i = 0; i < count_dimensions(all); ++i) {
    const gp_dimension *d = DIMENSION_AT(all, i);
    gp_extend(&reach, d->extent, is_follower ? (int64_t)d->index : d->in);
  }
  return (gp_bounds){.lowest = -(int64_t)reach.below, .highest = (int64_t)reach.above};
}

static void turn_round(gp_dimensions *all, gp_dimension *d) {
  all->in_origin += (int64_t)(d->extent - 1) * d->in;
  all->out_origin += (int64_t)(d->extent - 1) * d->out;
  all->follower_origin += (d->extent - 1) * d->index;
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

gp_line_numbering gp_number_lines(const gpu_view *view) {
  gp_line_numbering numbering = {0};
  uint32_t count = 0;
  int64_t dense_stride = 1;
  int64_t lines = 1;
  for (uint32_t d = view->ndim; d-- > 0; dense_stride *= view->shape[d]) {
    if (view->shape[d] == 1) continue;
    const int64_t stride = view->out_strides ? view->out_strides[d] : dense_stride;
    const int64_t step = view->axes >> d & 1 ? 0 : lines;
    if (step > 0) lines *= view->shape[d];
    if (stride < 0) {
      numbering.lowest_output += (double)((view->shape[d] - 1) * stride);
      numbering.first_line += (double)((view->shape[d] - 1) * step);
    }
    const double outputs = (double)gp_magnitude(stride);
    uint32_t at = count++;
    for (; at > 0 && numbering.step[at - 1].outputs < outputs; --at)
      numbering.step[at] = numbering.step[at - 1];
    numbering.step[at].outputs = outputs;
    numbering.step[at].lines = (double)(stride < 0 ? -step : step);
  }
  return numbering;
}
