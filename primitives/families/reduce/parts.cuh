// A block's share of a reduction. Each function returns a value for every thread.
#ifndef PRIMITIVES_FAMILIES_REDUCE_PARTS_CUH_
#define PRIMITIVES_FAMILIES_REDUCE_PARTS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/reduce/args.h"
#include "primitives/families/reduce/ordered.cuh"

namespace gpuprims::internal {

template <class Source>
__device__ auto streamed_by(const Source &source) {
  if constexpr (Source::is_paired) {
    return two_arrays<typename Source::item>{source.array(), source.other().array()};
  } else {
    return one_array<typename Source::item>{source.array()};
  }
}

template <class Op, class Index>
__device__ typename Op::value fold_aligned(const Op &op, Index n, unsigned part, unsigned parts) {
  return fold_quickly(op, [&](const Op &known) {
    return fold_stream<true>(known, streamed_by(known.source), n, part, parts);
  });
}

template <class Op>
constexpr bool kStreams = Op::commutes && Op::source_type::is_array;

template <bool is_plain, class Op>
__device__ typename Op::value fold_part(const gp_reduce_args &args, const Op &op, unsigned part) {
  if constexpr (kStreams<Op>) {
    const auto n = static_cast<either<is_plain, uint32_t, uint64_t>>(args.n);
    if (!usually(streamed_by(op.source).is_aligned()))
      return fold_stream<false>(op, streamed_by(op.source), n, part, args.grid.parts);
    return fold_aligned(op, n, part, args.grid.parts);
  } else {
    return fold_in_order(args, op, part);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_REDUCE_PARTS_CUH_
