// Joins the sections of lines; see gp_sections. The tiles' parts post each section's total, and the
// call's last parts add each line's posts up in order. Those parts wait only for earlier tickets.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_SECTIONS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_SECTIONS_CUH_

#include "primitives/families/axes/kernel/column_lookback.cuh"

namespace gpuprims::internal {

template <class Op>
__device__ bool has_sections(const gp_axes_args &args) {
  return GP_MAY_HAVE_SECTIONS(kSizes<Op>) && args.sections.per_line > 0;
}

template <class T>
__device__ slot<T> section_slot(const gp_axes_args &args, uint64_t number) {
  return {slots_in<tagged<T>>(args.grid.scratch)[args.sections.first_slot + number].word, 1};
}

__device__ inline int64_t output_of_line(const gp_sections &sections, uint32_t line) {
  int64_t output = sections.out_origin;
  GP_NO_UNROLL
  for (int d = 0; line > 0; line /= sections.kept_extent[d++])
    output += line % sections.kept_extent[d] * sections.kept_out[d];
  return output;
}

// Calls store(output, total) for each of the lines that this part joins.
template <class Op, class Store, class T = typename Op::value>
__device__ void join_sections(const gp_axes_args &args, const Op &op, ticket own, Store store) {
  constexpr int batch = 1 << column_lookback<T, false>::batch_bits;
  static_assert(GP_SECTIONS_AT_ONCE % batch == 0);
  const gp_sections &sections = args.sections;
  const line_threads threads = {0, sections.member_bits};
  const uint32_t line = (own.tile - sections.first_part) * threads.lines() + threads.line();
  const bool has_line = line < sections.lines;
  T total = op.identity();
  GP_NO_UNROLL
  for (uint32_t done = 0; done < sections.per_member; done += batch) {
    const uint32_t first = threads.member() * sections.per_member + done;
    const int left = has_line ? static_cast<int>(sections.per_line - first) : 0;
    const auto slot_of = [&](int k) {
      return section_slot<T>(args, uint64_t{line} * sections.per_line + first + k);
    };
    total = op.combine(total,
                       collect_slots<batch>(op, slot_of, left, own.tag, readers_clear(args.grid)));
  }
  total = threads.reduce(op, total);
  __syncthreads();  // for the scheme
  if (has_line && threads.member() == 0) store(output_of_line(sections, line), total);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_SECTIONS_CUH_
