// The reduction. Each part of the input gives a partial; the scheme picks the warp that folds them.
#ifndef PRIMITIVES_FAMILIES_REDUCE_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_REDUCE_KERNEL_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/kernel_set.cuh"
#include "primitives/device/length.cuh"
#include "primitives/families/reduce/partials.cuh"
#include "primitives/families/reduce/parts.cuh"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

// Here and below, `is_plain` is gp_reduce_args.is_plain as a constant. It promises a block for each
// part too.
template <bool is_plain, class Op>
__device__ void store_total(const gp_reduce_args &args, const Op &op,
                            const typename Op::value &total) {
  if (threadIdx.x != 0) return;
  if (is_plain || (args.n > 0 && !op.has_carry())) return op.sink.store(0, total, 0);
  const auto start = op.start();
  const auto result = args.n == 0 ? start.when_empty : op.combine(start.first_operand, total);
  if (op.gives_partial()) {
    op.store_partial(args.n > 0, result);
  } else {
    op.sink.store(0, result, 0);
  }
}

// One warp does this, as the finishing job.
template <bool is_plain = false, class Op>
__device__ void finish_reduction(const gp_reduce_args &args, const Op &op) {
  store_total<is_plain>(args, op,
                        collect_partials(op, partial_slots<typename Op::value>::of(args),
                                         args.groups ? args.groups : args.grid.parts));
}

// Posts this block's partials. Returns whether this warp has the finishing job.
template <class Scheme, bool is_plain, class Op, class T = typename Op::value>
__device__ bool reduce_parts(const gp_reduce_args &args, const Op &op) {
  const gp_grid &grid = args.grid;
  completion progress = completion_of(grid);
  if (grid.scratch) {
    Scheme::begin(progress);
    // The block's slot may have left the L2. The prefetch has it back by the time the partial is
    // ready.
    partial_slots<T>::of(args).prefetch(args.groups + blockIdx.x);
  }

  constexpr bool may_group = sizeof(T) <= GP_REDUCE_NARROW_VALUE_BYTES;
  const uint32_t earlier_starts = may_group ? start_in_group<T>(args) : 0;

  // A grid smaller than the number of parts loops, and so computes the same partials.
  for (unsigned part = blockIdx.x; is_plain || part < grid.parts; __syncthreads()) {
    const T share = fold_part<is_plain>(args, op, part);
    const T total = reduce_warps(op, Op::commutes ? warp_reduce(op, share) : share);
    if (usually(!grid.scratch)) {
      store_total<is_plain>(args, op, total);
      return false;
    }
    if (threadIdx.x == 0) partial_slots<T>::of(args)[args.groups + part].post(total);
    part += gridDim.x;
    if (is_plain || part >= grid.parts) break;
  }
  if (may_group && args.groups > 0 && warp_index() == 0) fold_groups(args, op, earlier_starts);
  return finishes_reduction<Scheme>(grid, progress);
}

// Leaves out the parts that a length on the device gives no items.
template <class Op>
__device__ void cut_reduction(gp_reduce_args &args, const Op &op) {
  args.n = read_length(args.grid, op.carry, args.n);
  uint64_t pieces = 0;
  if constexpr (kStreams<Op>) {
    constexpr unsigned of_thread =
        decltype(streamed_by(op.source))::loads * decltype(streamed_by(op.source))::width;
    pieces = (args.n / (of_thread * kWarpSize) >> (__ffs(args.warps) - 1)) + 1;
  } else {
    args.portion_units = larger<uint32_t>(gp_count_portion_units(&args), 1);
    pieces = args.n / (portion_of(args) * args.warps) + 1;
  }
  args.grid.parts = smaller<uint64_t>(args.grid.parts, pieces);
}

// Plain calls get a second copy of the work, without the code that they would jump over and then
// wait to fetch again. The copy saves 0.3 microseconds, unless the value's own code is long.
template <class Op, class T = typename Op::value>
constexpr bool kHasPlainCopy =
    kStreams<Op> && sizeof(T) <= GP_REDUCE_PLAIN_VALUE_BYTES && !is_bulky<T>;

// The kernel is its own second launch, as one warp, which halves the number of kernels.
template <class Scheme, class Op>
__global__ void __launch_bounds__(GP_BLOCKS_FOR_VALUE(GP_REDUCE_MOST_THREADS,
                                                      sizeof(typename Op::value)),
                                  1) reduce_kernel(gp_reduce_args args, const Op op) {
  follow_previous_kernel();
  if constexpr (kHasPlainCopy<Op>) {
    if (usually(args.is_plain & (gridDim.x == args.grid.parts))) {
      args.groups = 0;  // There are no groups here anyway, but now the compiler knows.
      if (reduce_parts<Scheme, true>(args, op)) finish_reduction<true>(args, op);
      return;
    }
  }
  if (has_length(args.grid)) cut_reduction(args, op);
  const bool is_second_launch = Scheme::needs_second_launch && blockDim.x == kWarpSize;
  if (is_second_launch || reduce_parts<Scheme, false>(args, op)) finish_reduction(args, op);
}

// The kernel for short plain calls, which gives the same result as reduce_kernel. A short call's
// time goes in fetching code and arguments, so this kernel has only what such a call needs. The
// bound of one block leaves registers for all loads.
template <class Op>
__global__ void __launch_bounds__(GP_REDUCE_FEWEST_THREADS, 1)
    short_reduce_kernel(const gp_reduce_args args, const Op op) {
  follow_previous_kernel();
  assume(blockDim.x == GP_REDUCE_FEWEST_THREADS);
  const auto total = block_reduce(op, fold_aligned(op, static_cast<uint32_t>(args.n), 0, 1));
  if (threadIdx.x == 0) op.sink.store(0, total, 0);
}

struct reduce_kernels : kernel_set {
  static constexpr bool are_tiled = false;
  static constexpr uint32_t variants(gp_sizes sizes, bool has_length) {
    return gp_reduce_variants(sizes, has_length);
  }

  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    if constexpr (variant == GP_REDUCE_SHORT) {
      return short_reduce_kernel<Op>;
    } else {
      return reduce_kernel<Scheme, Op>;
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_REDUCE_KERNEL_CUH_
