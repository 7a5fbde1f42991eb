// A block's share of a reduction. Each returns a value for every thread, which block_reduce()
// joins.
#ifndef PRIMITIVES_REDUCE_PARTS_CUH_
#define PRIMITIVES_REDUCE_PARTS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/reduce/layout.h"

namespace gpuprims::internal {

template <class Source>
__device__ auto streamed_by(const Source &source) {
  if constexpr (Source::is_paired) {
    return two_arrays<typename Source::item>{source.array(), source.other().array()};
  } else {
    return one_array<typename Source::item>{source.array()};
  }
}

// Arrays whose items may be combined in any order: the parts interleave.
template <bool is_aligned, class Op, class Index>
__device__ typename Op::value fold_stream(const Op &op, Index n, unsigned part, unsigned parts) {
  auto total = op.identity();
  stream_part<is_aligned>(
      streamed_by(op.source), n, part, parts,
      [&](const auto &items, uint64_t i) {
        total = Op::source_type::fold_pack(op, total, items, {i, i});
      },
      [&](const auto &one, uint64_t i) { total = op.combine(total, op.source.map(one, {i, i})); });
  return total;
}

// Any source, in order, reading each item once. A warp walks a stretch of its own, and in each of
// its rows a lane folds a short run of neighbours.
template <class Op, class T = typename Op::value>
__device__ T fold_in_order(const gp_reduce_args &args, const Op &op, unsigned part) {
  constexpr unsigned run = GP_ORDERED_RUN(sizeof(T));
  constexpr unsigned step = GP_ORDERED_STEP;
  constexpr unsigned rows = step / (kWarpSize * run);
  const uint64_t warp = uint64_t{part} * (blockDim.x / kWarpSize) + warp_index();
  uint64_t first = smaller(warp * args.stretch, args.n);
  const uint64_t end = smaller(first + args.stretch, args.n);

  T total = op.identity();
  const auto take_step = [&](auto exists) {
    T of_row[rows];
    GP_UNROLL
    for (unsigned row = 0; row < rows; ++row) {
      GP_UNROLL
      for (unsigned i = 0; i < run; ++i) {
        const unsigned at = (row * kWarpSize + lane_index()) * run + i;
        const bool reverse = Op::source_type::may_reverse && args.reverse;
        const place where = {reverse ? args.n - 1 - first - at : first + at, first + at};
        const T next =
            exists(at)
                ? op.source.map(item_at(op.source, cursor_of(op.source, where.offset)), where)
                : op.identity();
        of_row[row] = i == 0 ? next : op.combine(of_row[row], next);
      }
    }
    GP_UNROLL
    for (const T &of_run : of_row) total = op.combine(total, warp_reduce(op, of_run));
  };
  // Whole steps have no branches, which could make one load wait for the last.
  GP_NO_UNROLL
  for (; first + step <= end; first += step) take_step([](unsigned) { return true; });
  const unsigned left = end - first;
  if (left > 0) take_step([=](unsigned at) { return at < left; });
  return lane_index() == 0 ? total : op.identity();
}

template <class Op>
constexpr bool kStreams = Op::commutes && Op::source_type::is_array;

template <bool is_plain, class Op>
__device__ typename Op::value fold_part(const gp_reduce_args &args, const Op &op, unsigned part) {
  if constexpr (kStreams<Op>) {
    const auto n = static_cast<either<is_plain, uint32_t, uint64_t>>(args.n);
    if (!usually(streamed_by(op.source).is_aligned()))
      return fold_stream<false>(op, n, part, args.grid.parts);
    return Op::source_type::with_constants(
        op, [&](const Op &known) { return fold_stream<true>(known, n, part, args.grid.parts); });
  } else {
    return fold_in_order(args, op, part);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_REDUCE_PARTS_CUH_
