// Finds what comes before a thread's slice in a scan along axes: the seed, the line's earlier
// parts, and the slices of the line's earlier members. Every thread calls.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_PREFIX_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_PREFIX_CUH_

#include "primitives/device/scanner.cuh"
#include "primitives/families/axes/kernel/nested_lookback.cuh"

namespace gpuprims::internal {

// Calls use(prefix). An operator that nests gets only the levels that the call has, as each level
// is an addition for every item.
template <class Op, class FirstOperand, class Fold, class Use, class T = typename Op::value>
__device__ void with_prefix_in_line(const gp_axes_args &args, const Op &op, const part_place &part,
                                    uint32_t tag, bool looks_back, bool has_line,
                                    FirstOperand find_first_operand, Fold fold_slice, Use use) {
  const line_threads threads = {args.across_bits, args.member_bits};
  T sole_addend;
  if constexpr (Op::nests) {
    if (threads.member_bits > 0 || looks_back) {
      const T of_slice = fold_slice();
      const auto in_tile = threads.scan_nested(op, of_slice);
      const T first_operand = find_first_operand();
      auto earlier = nest(op, as_prefix(first_operand), no_prefix<nested_lookback<T>::top>(op));
      if (looks_back)
        earlier = nested_lookback<T>(args, threads, part, tag, has_line)
                      .pass_on(op, first_operand, in_tile.total);
      const auto before = nest(op, earlier, in_tile.before);
      if constexpr (Op::sink_type::rounds) {
        if (!usually(total_serves_as_well(op, before, of_slice))) return use(before);
        sole_addend = total_of(op, before);
      } else {
        if (!looks_back) return use(nest(op, as_prefix(first_operand), in_tile.before));
        if (threads.columns() < kWarpSize) return use(before);
        // No two members share a warp.
        return use(nest(op, earlier, as_prefix(in_tile.before.addend[2])));
      }
    } else {
      sole_addend = find_first_operand();
    }
  } else {
    T before = op.identity();
    if (threads.member_bits > 0 || looks_back) {
      const auto in_tile = threads.scan(op, fold_slice());
      before = in_tile.before;
      if (looks_back) {
        const auto join = [&](const T &of_member) { return threads.scan(op, of_member).total; };
        const column_lookback<T, true> lookback_of_line(args, threads, part, tag, has_line);
        before = op.combine(lookback_of_line.pass_on(op, in_tile.total, join), before);
      }
    }
    sole_addend = op.combine(find_first_operand(), before);
  }
  use(as_prefix(sole_addend));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_PREFIX_CUH_
