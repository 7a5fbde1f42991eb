// A reduction's part is a few tiles of the same lines. Threads fold their shares, a line's threads
// join those, and the lookback joins a long line's parts.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_REDUCE_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_REDUCE_CUH_

#include "primitives/device/lookback.cuh"
#include "primitives/families/axes/kernel/column_lookback.cuh"
#include "primitives/families/axes/kernel/inputs.cuh"
#include "primitives/families/axes/kernel/line_schedule.cuh"

namespace gpuprims::internal {

template <class Op, class T = typename Op::value>
struct line_results {
  const Op &op;
  T first_operand;

  __device__ line_results(const gp_axes_args &args, const Op &of_call) : op(of_call) {
    const seed<T> start = op.start();
    first_operand = chosen(args.tile[GP_ALONG] > 0, start.first_operand, start.when_empty);
  }

  __device__ void store(int64_t output, const T &total) const {
    op.sink.store(output, op.seeded(first_operand, total), 0);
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
                             const box &at, uint32_t tag, T total) {
  const line_threads threads = {args.across_bits, args.folds_outer
                                                      ? GP_AXES_THREAD_BITS - args.across_bits
                                                      : args.member_bits};
  const auto join = [&](const T &of_member) { return threads.reduce(op, of_member); };
  const bool has_line = static_cast<int>(threads.column()) < at.extent(args, GP_ACROSS) &&
                        static_cast<int>(threads.plane()) < at.extent(args, GP_OUTER);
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
    line_results(args, op).store(at.out + output_at(args, threads.column(), threads.plane()),
                                 total);
}

template <class Op>
__device__ void reduce_part(const gp_axes_args &args, const Op &op, ticket own) {
  using item = typename Op::item;
  using value = typename Op::value;
  const part_place part(args, own.tile);
  const line_threads threads = {args.across_bits, args.member_bits};
  const bool has_whole_lines = args.tiles_per_line == 1 && !args.folds_outer;
  value total = op.identity();
  uint32_t step = first_step(args, part.position);
  const uint32_t end = first_step(args, part.position + 1);
  GP_NO_UNROLL
  for (;; __syncthreads()) {
    const box at = part.tile(args, step);
    item *staged = start_loading(args, op.source, at);
    const line_results results(args, op);
    await_tile();
    if (args.has_short_lines) {
      return for_each_slice<true>(args, {args.across_bits, 0}, at, [&](const slice_place &slice) {
        results.store(slice.output,
                      slice.items<true>(args, staged).fold(op, slice.places(args, op.source, at)));
      });
    }
    for_each_slice<false>(args, threads, at, [&](const slice_place &slice) {
      value of_line = slice.items<false>(args, staged).fold(op, slice.places(args, op.source, at));
      if (has_whole_lines || joins_each_tile<Op>(args)) of_line = threads.reduce(op, of_line);
      if (!has_whole_lines) {
        total = op.combine(total, of_line);
      } else if (slice.has_line && threads.member() == 0) {
        results.store(slice.output, of_line);
      }
    });
    if (has_whole_lines) return;
    if (++step == end) return finish_lines(args, op, part, at, own.tag, total);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_REDUCE_CUH_
