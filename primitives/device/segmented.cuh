// Segmented reductions and scans. They are the flat scan's tiles, block scan and lookback, run on
// stretches of the merge path with an operator that forgets everything before a segment's end.
#ifndef PRIMITIVES_DEVICE_SEGMENTED_CUH_
#define PRIMITIVES_DEVICE_SEGMENTED_CUH_

#include "primitives/device/merge_path.cuh"
#include "primitives/device/scan.cuh"

namespace gpuprims::internal {

// The total of the items since the last segment's end. Associative, and not commutative.
template <class Op>
struct open_segment_op {
  struct value {
    typename Op::value total;
    uint32_t follows_an_end;
  };

  const Op &op;

  __device__ value identity() const { return {op.identity(), 0}; }

  __device__ value combine(const value &a, const value &b) const {
    return {b.follows_an_end ? b.total : op.combine(a.total, b.total),
            a.follows_an_end | b.follows_an_end};
  }
};

template <class Op>
using open_segment_lookback = lookback<typename open_segment_op<Op>::value>;

// Loads a tile's items to the start of shared memory and its ends to `ends`.
template <class T>
__device__ staged<T> stage_tile(const gp_args &args, const path_tile &tile, uint16_t *ends,
                                unsigned round) {
  const staged<T> items = start_staging<T>(dynamic_shared(), args, tile.range);
  if (threadIdx.x == 0) {
    prefetch_items<T>(args, tile.range.begin + args.prefetch_distance, tile.range.count);
    if (args.offsets) {
      prefetch_range(args.offsets, args.segments + 1, args.offset_bytes,
                     tile.first_segment + args.prefetch_segments, tile.ends, args.reverse);
    }
  }
  stage_ends(args, tile, ends);
  finish_load(round);
  __syncthreads();
  return items;
}

// Folds a worker's run, calling on_end(segment, its total within the run) at each end. Returns the
// total, over all earlier runs and tiles, of the segment that is open where the run begins.
template <class Op, class OnEnd, class T = typename Op::value>
__device__ T fold_run(const gp_args &args, const Op &op, unsigned number, const path_tile &tile,
                      const path_run &run, const staged<typename Op::input> &items,
                      const uint16_t *ends, OnEnd on_end) {
  const open_segment_op<Op> open_op = {op};
  auto open = open_op.identity();
  run.walk(
      items, ends,
      [&](const typename Op::input &item, int i) {
        open.total = op.combine(open.total, op.load(item, tile.range.begin + i));
      },
      [&](int segment) {
        on_end(segment, open.total);
        open = {op.identity(), 1};
      });
  const auto in_tile = block_scan<GP_TILE_THREADS>(open_op, open);
  return open_op
      .combine(open_segment_lookback<Op>::prefix(open_op, args, number, in_tile.total),
               in_tile.before)
      .total;
}

template <class Op>
__device__ void reduce_segments_of_tile(const gp_args &args, const Op &op, unsigned number,
                                        unsigned round) {
  using input = typename Op::input;
  using T = typename Op::value;
  const path_tile tile = find_tile<sizeof(input), sizeof(T) + sizeof(uint16_t)>(args, number);
  auto *totals =
      reinterpret_cast<T *>(dynamic_shared() + gp_staged_bytes(tile.range.count, sizeof(input)));
  auto *ends = reinterpret_cast<uint16_t *>(totals + tile.ends);
  const staged<input> items = stage_tile<input>(args, tile, ends, round);

  const path_run run(tile, ends);
  const T earlier = fold_run(args, op, number, tile, run, items, ends,
                             [&](int segment, const T &total) { totals[segment] = total; });
  if (warp_index() == 0) return;
  // Only the first segment to end in a run can have items before it.
  if (run.steps > 0 && ends[run.segment] < run.item + run.steps)
    totals[run.segment] = op.combine(earlier, totals[run.segment]);
  sync_threads_after_first_warp();

  // Written from shared memory, so that neighbouring threads write neighbouring outputs.
  const auto start = op.start();
  GP_UNROLL_BY_FOUR
  for (int i = worker_index(); i < tile.ends; i += GP_TILE_WORKERS) {
    const uint64_t origin = i > 0 ? tile.range.begin + ends[i - 1] : tile.first_segment_start;
    const bool is_empty = origin == tile.range.begin + ends[i];
    Op::store(op, args, tile.first_segment + i,
              is_empty ? start.when_empty : op.combine(start.first_operand, totals[i]), origin);
  }
}

template <class Op>
__device__ void scan_segments_of_tile(const gp_args &args, const Op &op, unsigned number,
                                      unsigned round) {
  using input = typename Op::input;
  constexpr unsigned output_bytes =
      std::is_same_v<input, typename Op::output> ? 0 : sizeof(typename Op::output);
  const path_tile tile = find_tile<sizeof(input) + output_bytes, sizeof(uint16_t)>(args, number);
  char *spare = dynamic_shared() + gp_staged_bytes(tile.range.count, sizeof(input));
  auto *ends =
      reinterpret_cast<uint16_t *>(spare + gp_staged_bytes(tile.range.count, output_bytes));
  const staged<input> items = stage_tile<input>(args, tile, ends, round);

  const path_run run(tile, ends);
  const auto earlier = fold_run(args, op, number, tile, run, items, ends, [](int, const auto &) {});
  if (warp_index() == 0) return;

  const auto start = op.start();
  const auto prefix = op.combine(start.first_operand, earlier);
  const uint64_t origin =
      run.segment > 0 ? tile.range.begin + ends[run.segment - 1] : tile.first_segment_start;
  const auto outputs = stage_outputs<Op>(args, tile.range, items, spare);
  scanner<Op> scan;
  scan.restart(op, prefix, origin == tile.range.begin + run.item ? start.when_empty : prefix);
  run.walk(
      items, ends,
      [&](const input &item, int i) { outputs[i] = scan.next(op, item, args.exclusive); },
      [&](int) { scan.restart(op, start.first_operand, start.when_empty); });
  store_staged(args, tile.range, outputs);
}

template <class Scheme, class Op, bool scans>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_TILE_BLOCKS_PER_SM)
    segmented_kernel(const gp_args args, const Op op) {
  follow_previous_kernel();
  open_segment_lookback<Op>::prefetch(args);
  prefetch_early_tile<typename Op::input>(args);
  for_each_tile<Scheme>(args, [&](unsigned number, unsigned round) {
    if constexpr (scans) {
      scan_segments_of_tile(args, op, number, round);
    } else {
      reduce_segments_of_tile(args, op, number, round);
    }
  });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SEGMENTED_CUH_
