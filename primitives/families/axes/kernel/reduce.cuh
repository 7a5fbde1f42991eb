// A reduction's part is a few tiles of the same lines. Threads fold their shares, a line's threads
// join those, and the lookback joins a long line's parts.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_REDUCE_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_REDUCE_CUH_

#include "primitives/device/lookback.cuh"
#include "primitives/families/axes/kernel/column_lookback.cuh"
#include "primitives/families/axes/kernel/inputs.cuh"
#include "primitives/families/axes/kernel/line_group.cuh"
#include "primitives/families/axes/kernel/sections.cuh"

namespace gpuprims::internal {

template <class Op, class T = typename Op::value>
struct line_results {
  const gp_axes_args &args;
  const Op &op;
  T first_operand;

  __device__ line_results(const gp_axes_args &of_lines, const Op &of_call)
      : args(of_lines), op(of_call) {
    const seed<T> start = op.start();
    first_operand = chosen(args.along.extent > 0, start.first_operand, start.when_empty);
  }

  __device__ bool has_init_each() const {
    return Op::sink_type::carries && !usually(!args.has_init_each);
  }

  __device__ void store(int64_t output, const T &total) const {
    op.sink.store(output, op.seeded(has_init_each() ? op.own_init(output) : first_operand, total),
                  0);
  }

  // A tile's line may be only a section. The part that joins the sections waits for this post, so
  // the scheme need not.
  __device__ void store_or_post(int64_t output, const T &total, uint32_t tag) const {
    if (has_sections<Op>(args)) return section_slot<T>(args, output).post(total, tag);
    store(output, total);
  }

  template <int size>
  __device__ void store(const line_group<size> &group, group_totals<T, size> totals) const {
    GP_UNROLL
    for (T &total : totals.of_line) total = op.seeded(first_operand, total);
    const auto for_each_line = [&](auto visit) {
      GP_UNROLL
      for (int k = 0; k < size; ++k) {
        if (group.line[k].has_line) visit(k, group.line[k].start.out);
      }
    };
    if constexpr (Op::sink_type::converts) {
      op.sink.store_several(totals.of_line, for_each_line);
    } else {
      for_each_line([&](int k, int64_t output) { op.sink.store(output, totals.of_line[k], 0); });
    }
  }
};

// Unless a line's threads join after each tile, they keep their shares until the part's end.
template <class Op>
__device__ bool joins_each_tile(const gp_axes_args &args) {
  return !is_bulky<typename Op::value> && (!Op::commutes || args.joins_each_tile);
}

// Finishes a part in which each thread works on one line. `total` is the thread's share of the
// line, or the whole in member 0.
template <class Op, class T>
__device__ void finish_lines(const gp_axes_args &args, const Op &op, const part_place &part,
                             const slice_place &line, uint32_t tag, T total) {
  const line_threads threads = {args.across_bits, args.member_bits};
  const auto join = [&](const T &of_member) { return threads.reduce(op, of_member); };
  const bool has_line = line.has_line;
  const bool is_last = part.position == args.parts_per_line.count - 1;
  if constexpr (is_bulky<T>) {  // one join, and no second value to keep in registers
    static_assert(Op::commutes);
    const auto lookback_of_line = [&] {
      return column_lookback<T, false>(args, threads, part, tag, has_line);
    };
    if (args.parts_per_line.count > 1) total = lookback_of_line().absorb(op, total);
    total = join(total);
    if (!is_last) lookback_of_line().post(total);
    __syncthreads();  // for the scheme
  } else {
    if (!joins_each_tile<Op>(args)) total = join(total);
    if (args.parts_per_line.count > 1) {
      const column_lookback<T, false> lookback_of_line(args, threads, part, tag, has_line);
      total = op.combine(lookback_of_line.pass_on(op, total, join), total);
      __syncthreads();  // for the scheme
    }
  }
  if (is_last && has_line && threads.member() == 0)
    line_results(args, op).store_or_post(line.start.out, total, tag);
}

// A staged tile, and a thread's share of it.
template <class Op, class T = typename Op::value>
struct tile_to_reduce {
  const gp_axes_args &args;
  const Op &op;
  const box &at;
  staged_tiles<typename Op::source_type> staged;
  const line_threads threads = {args.across_bits, args.member_bits};
  const own_lines lines = {args, threads, at};
  const own_strands<Op> strands = {args, at};

  __device__ T fold_short_strands(const slice_place &line) const {
    T total = op.identity();
    strands.template for_each<true>(line, [&](const slice_place &strand) {
      const line_group<1> alone(args, strand, 1);
      total = op.combine(total, alone.fold(args, op, staged).of_line[0]);
    });
    return total;
  }

  // Adds a thread's share of a line to `total`, unless that is `nothing` yet.
  __device__ T add_share(const slice_place &line, T total, bool is_nothing) const {
    if (!Op::commutes && args.has_short_strands)
      return line.has_line ? fold_short_strands(line) : op.identity();
    strands.template for_each<false>(line, [&](const slice_place &slice) {
      T of_slice = slice.items(args, staged).fold(op, slice.places(args));
      if (!is_nothing) of_slice = op.combine(total, of_slice);
      total = of_slice;
      is_nothing = false;
    });
    return total;
  }

  __device__ void reduce_short_lines(const line_results<Op> &results) const {
    constexpr int size = kLinesInGroup<Op, false>;
    // An operator whose groups have one line still gains from a loop that has no strands.
    const bool is_one_strand = args.strands.course.side_bit == 0;
    if ((size > 1 ? args.groups_lines : is_one_strand) && !results.has_init_each()) {
      return lines.template for_each_short<size>([&](const slice_place &first, int reach) {
        const line_group<size> group(args, first, reach);
        results.store(group, group.fold(args, op, staged));
      });
    }
    lines.template for_each_short<1>([&](const slice_place &line, int) {
      results.store(line.start.out, fold_short_strands(line));
    });
  }
};

template <class Op>
__device__ void reduce_part(const gp_axes_args &args, const Op &op, ticket own) {
  using value = typename Op::value;
  if (has_sections<Op>(args) && own.tile >= args.sections.first_part)
    return join_sections(args, op, own, [&](int64_t output, const value &total) {
      line_results(args, op).store(output, total);
    });
  part_place part(args, own.tile, false);
  // Without anew(), the compiler would keep what the stack comes from, and spill registers.
  part.stack = anew(part.stack);
  const bool has_whole_lines = args.tiles_per_line == 1;
  value total = op.identity();
  uint32_t step = first_step(args, part.position);
  const uint32_t end = first_step(args, part.position + 1);
  GP_NO_UNROLL
  for (;; __syncthreads()) {
    const box at = part.tile(args, step);
    const tile_to_reduce<Op> tile = {args, op, at, start_loading(args, op.source, at)};
    const line_results results(args, op);
    await_tile();
    if (args.has_short_lines) return tile.reduce_short_lines(results);
    tile.lines.for_each([&](const slice_place &line) {
      // A bulky share goes on from the total, which leaves one value less to keep in registers.
      value share = tile.add_share(line, total, !is_bulky<value> || has_whole_lines);
      if (has_whole_lines || joins_each_tile<Op>(args)) share = tile.threads.reduce(op, share);
      if (has_whole_lines && line.has_line && tile.threads.member() == 0)
        results.store_or_post(line.start.out, share, own.tag);
      if (is_bulky<value> || !has_whole_lines)
        total = is_bulky<value> ? share : op.combine(total, share);
    });
    if (has_whole_lines) return;
    if (++step < end) continue;
    // Wider values leave no registers to keep the line in.
    const slice_place line =
        sizeof(value) <= 12 ? tile.lines.only() : own_lines(args, tile.threads, at).only();
    return finish_lines(args, op, part, line, own.tag, total);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_REDUCE_CUH_
