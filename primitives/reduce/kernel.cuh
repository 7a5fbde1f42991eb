// The reduction. Each part of the input gives a partial; the scheme picks the warp that folds them.
#ifndef PRIMITIVES_REDUCE_KERNEL_CUH_
#define PRIMITIVES_REDUCE_KERNEL_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/slot.cuh"
#include "primitives/reduce/parts.cuh"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

// One warp waits for the partials, clears their slots, and leaves the total in lane 0.
template <class Op, class T = typename Op::value>
__device__ T collect_partials(const Op &op, slot<T> *partials, unsigned count) {
  // A lane polls a batch at once, to pay one trip to L2 for all of it.
  constexpr unsigned batch = (GP_COLLECT_WORDS + slot<T>::count - 1) / slot<T>::count;
  // Lanes take turns, which reads whole lines, or else a share each, which keeps the order.
  constexpr unsigned stride = Op::commutes ? kWarpSize : 1;
  const unsigned share = (count + kWarpSize - 1) / kWarpSize;
  const unsigned begin = Op::commutes ? lane_index() : lane_index() * share;
  const unsigned end = Op::commutes ? count : smaller(begin + share, count);
  T total = op.identity();
  GP_NO_UNROLL
  for (unsigned first = begin; first < end; first += batch * stride) {
    T values[batch];
    for (bool arrived = false; !arrived;) {
      arrived = true;
      GP_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        // Lanes past the end read their first slot again, which keeps the loads free of branches.
        const unsigned at = first + i * stride;
        arrived &= partials[at < end ? at : first].peek(&values[i]);
      }
      if (!arrived) keep_waiting();
    }
    GP_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      if (first + i * stride >= end) break;
      partials[first + i * stride].clear();
      total = op.combine(total, values[i]);
    }
  }
  return warp_reduce(op, total);
}

template <class Op>
__device__ void store_total(const gp_reduce_args &args, const Op &op,
                            const typename Op::value &total) {
  if (threadIdx.x != 0) return;
  const auto start = op.start();
  const auto result = args.n == 0 ? start.when_empty : op.combine(start.first_operand, total);
  if (Op::sink_type::carries && op.carry.partial_out) {
    *static_cast<gp_partial *>(op.carry.partial_out) = {args.n > 0, bits_as<gp_state>(result)};
  } else {
    op.sink.store(0, result, 0);
  }
}

// The finishing job, for one warp.
template <class Op>
__device__ void finish_reduction(const gp_reduce_args &args, const Op &op) {
  store_total(
      args, op,
      collect_partials(op, slots_in<typename Op::value>(args.grid.scratch), args.grid.parts));
}

// Posts this block's partials. Returns whether this warp has the finishing job.
template <class Scheme, class Op>
__device__ bool reduce_parts(const gp_reduce_args &args, const Op &op) {
  const gp_grid &grid = args.grid;
  completion block = completion_of(grid);
  if (grid.scratch) {
    // Scratch may have left the L2; have it back by the time the partial is ready.
    if (threadIdx.x == 0) prefetch_line(slots_in<typename Op::value>(grid.scratch) + blockIdx.x);
    Scheme::begin(block);
  }

  // A grid smaller than the number of parts loops, and so computes the same partials.
  for (unsigned part = blockIdx.x; part < grid.parts; part += gridDim.x) {
    if (part != blockIdx.x) __syncthreads();
    const auto total = block_reduce(op, fold_part(args, op, part));
    if (!grid.scratch) {
      store_total(args, op, total);
      return false;
    }
    if (threadIdx.x == 0) slots_in<typename Op::value>(grid.scratch)[part].post(total);
  }
  return Scheme::finishes(block);
}

// It is its own second launch, as one warp, which halves the number of kernels.
template <class Scheme, class Op>
__global__ void __launch_bounds__(GP_REDUCE_THREADS,
                                  GP_BLOCKS_FOR_VALUE(GP_REDUCE_BLOCKS_PER_SM,
                                                      sizeof(typename Op::value)))
    reduce_kernel(const gp_reduce_args args, const Op op) {
  follow_previous_kernel();
  const bool is_second_launch = Scheme::needs_second_launch && blockDim.x == kWarpSize;
  if (is_second_launch || reduce_parts<Scheme>(args, op)) finish_reduction(args, op);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_REDUCE_KERNEL_CUH_
