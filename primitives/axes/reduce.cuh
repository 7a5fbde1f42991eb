// A reduction's part: a few tiles of the same lines. Lanes fold their shares, their team joins
// those, and the chain joins a long line's parts.
#ifndef PRIMITIVES_AXES_REDUCE_CUH_
#define PRIMITIVES_AXES_REDUCE_CUH_

#include "primitives/axes/chain.cuh"
#include "primitives/axes/inputs.cuh"
#include "primitives/axes/turns.cuh"
#include "primitives/device/lookback.cuh"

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

// Otherwise lanes keep their shares until the part's end.
template <class Op>
__device__ bool joins_each_tile(const gp_axes_args &args) {
  return !is_bulky<typename Op::value> && (!Op::commutes || args.joins_each_tile);
}

// For teams that have one line each. `total` is a lane's share of it, or the whole in lane 0.
template <class Op, class T>
__device__ void finish_lines(const gp_axes_args &args, const Op &op, const part_place &part,
                             const box &at, uint32_t tag, T total) {
  const team lanes = {args.across_bits,
                      args.folds_outer ? GP_AXES_THREAD_BITS - args.across_bits : args.lane_bits};
  const auto join = [&](const T &of_lane) { return lanes.reduce(op, of_lane); };
  const bool has_line = static_cast<int>(lanes.column()) < at.extent(args, GP_ACROSS) &&
                        static_cast<int>(lanes.slab()) < at.extent(args, GP_OUTER);
  const bool is_last = part.link == args.links.count - 1;
  if constexpr (is_bulky<T>) {  // one join, and no second value to keep in registers
    static_assert(Op::commutes);
    const auto links = [&] { return chain<T, false>(args, lanes, part, tag, has_line); };
    if (args.links.count > 1) total = links().absorb(op, total);
    total = join(total);
    if (!is_last) links().post(total);
    __syncthreads();  // for the scheme
  } else {
    if (!joins_each_tile<Op>(args)) total = join(total);
    if (args.links.count > 1) {
      const chain<T, false> links(args, lanes, part, tag, has_line);
      total = op.combine(links.pass_on(op, total, join), total);
      __syncthreads();  // for the scheme
    }
  }
  if (is_last && has_line && lanes.lane() == 0)
    line_results(args, op).store(at.out + output_at(args, lanes.column(), lanes.slab()), total);
}

template <class Op>
__device__ void reduce_part(const gp_axes_args &args, const Op &op, ticket own) {
  using item = typename Op::item;
  using value = typename Op::value;
  const part_place part(args, own.tile);
  const team lanes = {args.across_bits, args.lane_bits};
  const bool has_whole_lines = args.tiles_per_line == 1 && !args.folds_outer;
  value total = op.identity();
  uint32_t step = first_step(args, part.link);
  const uint32_t end = first_step(args, part.link + 1);
  GP_NO_UNROLL
  for (;; __syncthreads()) {
    const box at = part.tile(args, step);
    item *staged = start_loading(args, op.source, at);
    const line_results results(args, op);
    await_tile();
    if (args.has_short_lines) {
      return for_each_run<true>(args, {args.across_bits, 0}, at, [&](const run_place &run) {
        results.store(run.output,
                      run.items<true>(args, staged).fold(op, run.places(args, op.source, at)));
      });
    }
    for_each_run<false>(args, lanes, at, [&](const run_place &run) {
      value of_line = run.items<false>(args, staged).fold(op, run.places(args, op.source, at));
      if (has_whole_lines || joins_each_tile<Op>(args)) of_line = lanes.reduce(op, of_line);
      if (!has_whole_lines) {
        total = op.combine(total, of_line);
      } else if (run.has_line && lanes.lane() == 0) {
        results.store(run.output, of_line);
      }
    });
    if (has_whole_lines) return;
    if (++step == end) return finish_lines(args, op, part, at, own.tag, total);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_REDUCE_CUH_
