// The reduction. Each part of the input gives a partial; the scheme picks the warp that folds them.
#ifndef PRIMITIVES_DEVICE_REDUCE_CUH_
#define PRIMITIVES_DEVICE_REDUCE_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/operator.cuh"
#include "primitives/device/slot.cuh"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

// One warp waits for the partials, clears their slots, and leaves the total in lane 0.
template <class Op, class T = typename Op::value>
__device__ T collect_partials(const Op &op, slot<T> *partials, unsigned count) {
  // A lane polls a batch at once, to pay one trip to L2 for all of it.
  constexpr unsigned batch = (GP_COLLECT_WORDS + slot<T>::count - 1) / slot<T>::count;
  T total = op.identity();
  GP_NO_UNROLL
  for (unsigned first = lane_index(); first < count; first += batch * kWarpSize) {
    T values[batch];
    for (bool arrived = false; !arrived;) {
      arrived = true;
      GP_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        // Lanes past the end read their first slot again, which keeps the loads free of branches.
        const unsigned at = first + i * kWarpSize;
        arrived &= partials[at < count ? at : first].peek(&values[i]);
      }
      if (!arrived) keep_waiting();
    }
    GP_UNROLL
    for (unsigned i = 0; i < batch; ++i) {
      if (first + i * kWarpSize >= count) break;
      partials[first + i * kWarpSize].clear();
      total = op.combine(total, values[i]);
    }
  }
  return warp_reduce(op, total);
}

template <class Op>
__device__ void store_total(const gp_args &args, const Op &op, const typename Op::value &total) {
  if (threadIdx.x != 0) return;
  const auto start = op.start();
  Op::store_whole(op, args,
                  args.n == 0 ? start.when_empty : op.combine(start.first_operand, total));
}

template <class Op>
__device__ void finish_reduction(const gp_args &args, const Op &op) {
  store_total(args, op,
              collect_partials(op, slots_in<typename Op::value>(args.scratch), args.parts));
}

template <class Scheme, class Op>
__global__ void __launch_bounds__(GP_REDUCE_THREADS, GP_REDUCE_BLOCKS_PER_SM)
    reduce_kernel(const gp_args args, const Op op) {
  using input = typename Op::input;
  follow_previous_kernel();
  completion block = completion_of(args);
  if (args.scratch) {
    // Scratch may have left the L2; have it back by the time the partial is ready.
    if (threadIdx.x == 0) prefetch_line(slots_in<typename Op::value>(args.scratch) + blockIdx.x);
    Scheme::begin(block);
  }

  // A grid smaller than the number of parts loops, and so computes the same partials.
  for (unsigned part = blockIdx.x; part < args.parts; part += gridDim.x) {
    if (part != blockIdx.x) __syncthreads();
    auto total = op.identity();
    stream_part<GP_REDUCE_THREADS>(
        static_cast<const input *>(args.in), args.n, part, args.parts,
        [&](const pack<input> &items, uint64_t i) { total = Op::fold_pack(op, total, items, i); },
        [&](const input &item, uint64_t i) { total = op.combine(total, op.load(item, i)); });
    total = block_reduce(op, total);
    if (!args.scratch) return store_total(args, op, total);
    if (threadIdx.x == 0) slots_in<typename Op::value>(args.scratch)[part].post(total);
  }

  if (Scheme::finishes(block)) finish_reduction(args, op);
}

// For schemes that finish in a second launch, of one warp.
template <class Op>
__global__ void second_launch_reduce_kernel(const gp_args args, const Op op) {
  follow_previous_kernel();
  finish_reduction(args, op);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_REDUCE_CUH_
