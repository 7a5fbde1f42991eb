// Plans the tours on which threads go through a tile; see gp_tour.

#include "primitives/families/axes/layout/draft.h"

gp_course gp_course_along(const gp_axes_draft *draft, uint32_t side, uint32_t places) {
  const gp_side *of_tile = &draft->args->side[side];
  const gp_offsets stride = of_tile->stride;
  return (gp_course){.side_bit = 1U << side,
                     .extent = of_tile->extent.count,
                     .last_extent = of_tile->last_extent,
                     .step = {.in = stride.in * places,
                              .out = stride.out * places,
                              .index = stride.index * places,
                              .staged_in = stride.staged_in * (int32_t)places,
                              .staged_out = stride.staged_out * (int32_t)places,
                              .staged_follower = stride.staged_follower * (int32_t)places}};
}

// A side that a tour's course might run on. The legs that share a course number at least
// `least_legs`, and are a multiple of `unit`, unless each has one place.
typedef struct {
  uint32_t side, extent, least_legs, unit;
} course_choice;

// The tour's sides inside this one have `places_inside` places.
static course_choice choice_of(const gp_axes_draft *draft, uint32_t side, uint32_t places_inside,
                               gp_party party) {
  const gp_dimension *of_view = &draft->side[side];
  const uint64_t step_bytes = of_view->in * party.in_item_bytes +
                              of_view->out * party.out_item_bytes +
                              of_view->index * party.follower_item_bytes;
  const uint32_t period = 16 / (uint32_t)gp_lowest_bit(step_bytes | 16);
  const uint32_t least = (uint32_t)gp_max(gp_divide_up(party.neighbours, places_inside), period);
  return (course_choice){.side = side,
                         .extent = draft->tile[side],
                         .least_legs = (uint32_t)gp_min(least, draft->tile[side]),
                         .unit = places_inside > 1 ? period : least};
}

// Returns how many legs are to share each of a tour's `courses`. More legs take longer to start,
// but may keep more of the threads busy.
static uint32_t legs_on_course(course_choice choice, uint32_t courses, uint32_t threads) {
  const uint32_t extent = choice.extent;
  const uint32_t least = choice.least_legs;
  const uint32_t unit = choice.unit;
  if (extent * courses <= threads) return extent;
  uint32_t best = extent;
  uint64_t best_cost = UINT64_MAX;
  const uint64_t fewest_rounds = gp_divide_up((uint64_t)courses * least, threads);
  for (uint64_t rounds = fewest_rounds; rounds < fewest_rounds + (courses > 1 ? 3 : 1); ++rounds) {
    const uint64_t legs = gp_min(gp_max(rounds * threads / courses / unit * unit, least), extent);
    const uint64_t cost = gp_divide_up(courses * legs, threads) *
                          (GP_STEPS_TO_START_A_LEG + gp_divide_up(extent, legs));
    if (cost >= best_cost) continue;
    best = (uint32_t)legs;
    best_cost = cost;
  }
  return best;
}

gp_tour gp_plan_tour(const gp_axes_draft *draft, const gp_side_order *order, gp_sides sides,
                     gp_party party) {
  gp_tour tour = {
      .legs = 1, .nth = gp_fast_divisor_of(1), .course = {.extent = 1, .last_extent = 1}};
  if (gp_places_in_tile(draft, sides) == 1) return tour;

  // The course runs on the side that allows the longest legs.
  course_choice best = {0};
  uint32_t places = 1;
  for (uint32_t i = 0, digit = 0; i < order->count; ++i) {
    const uint32_t side = order->at[i];
    if (!gp_has_side(sides, side) || draft->tile[side] == 1) continue;
    tour.digits |= side << GP_SIDE_BITS * digit++;
    const course_choice choice = choice_of(draft, side, places, party);
    const bool is_longer = choice.extent * best.least_legs >= best.extent * choice.least_legs;
    if (party.keeps_order ? places == 1 : is_longer) best = choice;
    places *= draft->tile[side];
  }
  const uint32_t courses = places / best.extent;
  const uint32_t legs =
      party.keeps_order ? best.extent : legs_on_course(best, courses, party.threads);
  tour.legs = courses * legs;
  tour.nth = gp_fast_divisor_of(legs);
  tour.course = gp_course_along(draft, best.side, party.keeps_order ? 1 : legs);
  return tour;
}
