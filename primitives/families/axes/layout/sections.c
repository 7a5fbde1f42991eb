// Cuts lines into sections; see gp_sections. The other steps then take each section for a line,
// and the sections' slots for the output.

#include "primitives/families/axes/layout/draft.h"

// If a worked side ends the tile's stretch early, the sides before that one have taken the room,
// and those make a section. The sections' slots get half of a modest scratch.
uint32_t gp_sides_for_a_section(const gp_axes_draft *draft) {
  if (draft->scans || !GP_MAY_HAVE_SECTIONS(draft->sizes) || gp_holds_whole_lines(draft)) return 0;
  const gp_sides whole = gp_first_whole_sides(draft, &draft->by_input);
  const uint32_t end = gp_side_after(&draft->by_input, whole);
  if (!gp_has_side(draft->worked, end)) return 0;
  const gp_sides inner = (1U << end) - 1;
  const uint64_t stretch = gp_places_in_tile(draft, whole | 1U << end);
  if (stretch * draft->sizes.input >= GP_LEAST_STRETCH_WITHOUT_SECTIONS ||
      stretch * GP_LEAST_STRETCHES_IN_A_SECTION > gp_places_in_view(draft, inner))
    return 0;

  const gp_sides outer = (draft->worked | draft->kept) & ~inner;
  const bool is_modest =
      gp_places_in_view(draft, outer & ~draft->batch) <= gp_modest_slots(draft) / 2;
  return is_modest && gp_places_in_view(draft, outer) <= INT32_MAX ? end : 0;
}

gp_sections gp_cut_into_sections(gp_dimensions *all, uint32_t sides) {
  gp_dimension_list *kept = &all->kept;
  gp_sections sections = {.lines = (uint32_t)gp_product(kept), .out_origin = all->out_origin};
  for (uint32_t d = 0; d < kept->count; ++d) {
    sections.kept_extent[d] = (uint32_t)kept->at[d].extent;
    sections.kept_out[d] = kept->at[d].out;
  }

  // A line's sections have neighbouring slots, in the line's order.
  uint64_t slots = 1;
  for (uint32_t d = sides; d < all->worked.count; slots *= all->worked.at[d++].extent)
    all->worked.at[d].out = (int64_t)slots;
  sections.per_line = (uint32_t)slots;
  for (uint32_t d = 0; d < kept->count; slots *= kept->at[d++].extent)
    kept->at[d].out = (int64_t)slots;
  all->out_origin = 0;
  for (uint32_t d = sides; d < all->worked.count; ++d) kept->at[kept->count++] = all->worked.at[d];
  all->worked.count = sides;
  gp_simplify(all, GP_GIVEN_ORDER);
  return sections;
}

uint64_t gp_join_sections(gp_axes_args *args, uint64_t *parts, uint64_t slots) {
  gp_sections *sections = &args->sections;
  const uint64_t batches = gp_divide_up(sections->per_line, GP_SECTIONS_AT_ONCE);
  sections->member_bits = gp_bits_to_reach(gp_min(batches, GP_AXES_THREADS));
  sections->per_member =
      (uint32_t)gp_divide_up(batches, 1U << sections->member_bits) * GP_SECTIONS_AT_ONCE;
  sections->first_part = (uint32_t)*parts;
  sections->first_slot = slots;
  args->early_parts = (uint32_t)gp_min(args->early_parts, *parts);
  *parts += gp_divide_up(sections->lines, GP_AXES_THREADS >> sections->member_bits);
  return slots + (uint64_t)sections->lines * sections->per_line;
}
