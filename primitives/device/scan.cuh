// The single-pass scan. In each tile a thread folds its run of items, the block and then the
// lookback supply what came before the run, and the thread goes over the run again to write it.
#ifndef PRIMITIVES_DEVICE_SCAN_CUH_
#define PRIMITIVES_DEVICE_SCAN_CUH_

#include <type_traits>

#include "primitives/device/block.cuh"
#include "primitives/device/lookback.cuh"
#include "primitives/device/operator.cuh"
#include "primitives/device/tile.cuh"

namespace gpuprims::internal {

// Turns a run of items into outputs.
template <class Op, class T = typename Op::value>
struct scanner {
  // Floats keep the run's total apart from the prefix: added straight onto a large prefix, every
  // item would be rounded at that size.
  static constexpr bool keeps_apart = std::is_floating_point_v<T>;
  T prefix, of_run, latest;

  // `first_output` is the exclusive scan's.
  __device__ void restart(const Op &op, const T &new_prefix, const T &first_output) {
    prefix = new_prefix;
    of_run = keeps_apart ? op.identity() : new_prefix;
    latest = first_output;
  }

  __device__ typename Op::output next(const Op &op, const typename Op::input &item,
                                      bool exclusive) {
    const T earlier = latest;
    of_run = op.combine(of_run, op.load(item, 0));
    latest = keeps_apart ? op.combine(prefix, of_run) : of_run;
    return Op::to_output(op, exclusive ? earlier : latest);
  }
};

// Outputs replace the staged items if they are of the same type, and otherwise go at `spare`.
template <class Op, class Out = typename Op::output>
__device__ staged<Out> stage_outputs(const gp_args &args, item_range range,
                                     const staged<typename Op::input> &items, char *spare) {
  if constexpr (std::is_same_v<typename Op::input, Out>) {
    return items;
  } else {
    return {spare, range.lowest_address(static_cast<Out *>(args.out), args), range.count,
            args.direction};
  }
}

template <class Op>
__device__ void scan_tile(const gp_args &args, const Op &op, unsigned tile, unsigned round) {
  using input = typename Op::input;
  const uint64_t tile_begin = uint64_t{tile} * args.tile_items;
  const item_range range = {
      tile_begin, static_cast<int>(smaller<uint64_t>(args.tile_items, args.n - tile_begin))};
  // The first wave starts all at once. Were it to load all at once, its tiles would arrive in no
  // order, and none could be written until nearly all had.
  if (threadIdx.x == 0 && tile >= args.pace && tile < args.paced_tiles)
    lookback<typename Op::value>::row(args, 0)[tile - args.pace].wait();
  const staged<input> items = start_staging<input>(dynamic_shared(), args, range);
  if (threadIdx.x == 0)
    prefetch_items<input>(args, tile_begin + args.prefetch_distance, args.tile_items);

  const int run = static_cast<int>(args.tile_items / GP_TILE_WORKERS);
  const int begin = smaller(larger(worker_index(), 0) * run, range.count);
  const int end = smaller((worker_index() + 1) * run, range.count);

  // The seed stands in front of the first tile's items, as thread 0's total.
  auto total = tile == 0 && threadIdx.x == 0 ? op.start().first_operand : op.identity();
  finish_loads(round);
  __syncthreads();
  items.for_each(begin, end,
                 [&](const input &item, int) { total = op.combine(total, op.load(item, 0)); });

  const auto in_tile = block_scan<GP_TILE_THREADS>(op, total);
  const auto prefix = op.combine(
      lookback<typename Op::value>::prefix(op, args, tile, in_tile.total), in_tile.before);
  if (warp_index() == 0) return;

  const auto outputs = stage_outputs<Op>(
      args, range, items, dynamic_shared() + GP_STAGED_BYTES(args.tile_items, sizeof(input)));
  scanner<Op> scan;
  scan.restart(op, prefix, tile == 0 && worker_index() == 0 ? op.start().when_empty : prefix);
  items.for_each(begin, end, [&](const input &item, int i) {
    outputs[i] = scan.next(op, item, args.exclusive);
  });

  store_staged(args, range, outputs);
}

template <class Scheme, class Op>
__global__ void __launch_bounds__(GP_TILE_THREADS,
                                  blocks_that_fit(GP_SCAN_BLOCKS_PER_SM, GP_TILE_THREADS))
    scan_kernel(const gp_args args, const Op op) {
  follow_previous_kernel();
  lookback<typename Op::value>::prefetch(args);
  prefetch_early_tile<typename Op::input>(args);
  for_each_tile<Scheme>(args,
                        [&](unsigned tile, unsigned round) { scan_tile(args, op, tile, round); });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SCAN_CUH_
