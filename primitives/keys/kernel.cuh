// Reductions and scans by key, each in a single pass. A worker folds its items after its last end,
// and the block and then the lookback carry that on to the worker in which the run ends.
#ifndef PRIMITIVES_KEYS_KERNEL_CUH_
#define PRIMITIVES_KEYS_KERNEL_CUH_

#include "primitives/device/scanner.cuh"
#include "primitives/keys/runs.cuh"

namespace gpuprims::internal {

// Each run is finished by a thread of its own, which folds only the items that its last worker has.
// So neighbouring threads write neighbouring outputs, and the runs' totals need no shared memory.
template <class Op, class AwaitLoads>
__device__ void reduce_tile_by_key(const gp_key_args &args, const Op &op, const marked_tile &tile,
                                   AwaitLoads await_loads) {
  using T = typename Op::value;
  const gp_tiles &tiles = tile.tiles;
  T *before_worker = reinterpret_cast<T *>(dynamic_shared()) + kWarpSize;
  char *item_region = dynamic_shared() + GP_TILE_THREADS * sizeof(T);
  char *key_region = item_region + input_room<typename Op::source_type>(tiles.items);
  const staged_keys keys(args, key_region, tile);
  const auto items = start_staging(op.source, item_region, tiles, tile.range);
  const auto where = start_placing(op.source, item_region, tiles, tile.range);
  await_loads();

  const uint64_t ends = keys.ends();
  const auto in_tile =
      scan_ends(op, ends, fold_items(op, items, after_last_end(tile, ends), tile.end, where));
  before_worker[worker_index()] = in_tile.before.total;
  const auto runs = list_runs(
      args, op, keys, key_region + GP_KEY_ROOM(tiles.items, args.format.bytes), ends, in_tile);

  const T first_operand = op.start().first_operand;
  const small_divisor share(tile.share);
  GP_NO_UNROLL
  for (int run = static_cast<int>(threadIdx.x - runs.first % kWarpSize); run < runs.count;
       run += GP_TILE_THREADS) {
    if (run < 0) continue;
    const int begin = runs.starts[run];
    const int end = runs.starts[run + 1];
    const auto worker = static_cast<int>(share.quotient(end - 1));
    T total = fold_items(op, items, larger(begin, worker * tile.share), end, where);
    if (begin < worker * tile.share) total = op.combine(before_worker[worker], total);
    if (run == 0) total = op.combine(runs.earlier, total);
    op.sink.store(runs.first + run, op.seeded(first_operand, total), 0);
  }
}

// Whether there are ends, and whether the last item is one. An exclusive scan then starts from
// nothing, which for a float sum is +0 and not the identity.
struct latest_end {
  enum : uint32_t { kSomeItem = 1, kSomeEnd = 2, kLastItemEnds = 4 };
  uint32_t facts;

  static __device__ latest_end of(const marked_tile &tile, uint64_t ends) {
    return {(tile.begin < tile.end ? kSomeItem : 0U) | (ends ? kSomeEnd : 0U) |
            (ends > tile.all_marks() >> 1 ? kLastItemEnds : 0U)};
  }
  __device__ bool exist() const { return facts & kSomeEnd; }
  __device__ bool leaves_a_run_open() const { return facts && !(facts & kLastItemEnds); }
  __device__ latest_end then(latest_end later) const {
    return {later.facts ? later.facts | (facts & kSomeEnd) : facts};
  }
};

template <class Op, class AwaitLoads>
__device__ void scan_tile_by_key(const gp_key_args &args, const Op &op, const marked_tile &tile,
                                 AwaitLoads await_loads) {
  const gp_tiles &tiles = tile.tiles;
  char *spare = dynamic_shared() + input_room<typename Op::source_type>(tiles.items);
  const staged_keys keys(args, spare, tile);
  const auto items = start_staging(op.source, dynamic_shared(), tiles, tile.range);
  const auto where = start_placing(op.source, dynamic_shared(), tiles, tile.range);
  await_loads();

  uint64_t ends = keys.ends();
  const open_segment_op<Op, latest_end> open_op = {op};
  const auto in_tile = block_scan<GP_TILE_THREADS>(
      open_op, {fold_items(op, items, after_last_end(tile, ends), tile.end, where),
                latest_end::of(tile, ends)});
  const auto earlier = open_op.combine(tile.look_back(open_op, in_tile.total), in_tile.before);
  if (warp_index() == 0) return;

  const auto start = op.start();
  const auto prefix = op.combine(start.first_operand, earlier.total);
  const auto outputs = stage_outputs(op.sink, tiles, tile.range, items, spare);
  scanner<Op> scan;
  scan.restart(op, prefix, chosen(earlier.ends.leaves_a_run_open(), prefix, start.when_empty));
  items.for_each(tile.begin, tile.end, [&](const typename Op::item &one, int i) {
    outputs[i] = scan.next(op, op.source.map(one, where(i)), args.exclusive);
    if (ends & 1) scan.restart(op, start.first_operand, start.when_empty);
    ends >>= 1;
  });
  store_staged(op.sink, tiles, tile.range, outputs);
}

template <class Scheme, class Op, bool scans>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_BLOCKS_FOR_VALUE(GP_TILE_BLOCKS_PER_SM,
                                                                       sizeof(typename Op::value)))
    keyed_kernel(gp_key_args args, const Op op) {
  using T = typename Op::value;
  using state = either<scans, open_segment<T, latest_end>, counted_runs<T>>;
  if (!scans) args.marked.tiles.direction = 1;  // as it already is, but now the compiler knows
  const auto prefetch = [&](const gp_tiles &tiles, uint64_t begin) {
    keys_of(args).prefetch(tiles, begin);
    prefetch_items(op.source, tiles, begin, tiles.items);
  };
  const auto work = [&](const marked_tile &tile, auto await_loads) {
    if constexpr (scans) {
      scan_tile_by_key(args, op, tile, await_loads);
    } else {
      reduce_tile_by_key(args, op, tile, await_loads);
    }
  };
  for_each_marked_tile<Scheme, state>(args.marked, op.carry, prefetch, work);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KEYS_KERNEL_CUH_
