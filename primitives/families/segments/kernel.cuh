// Segmented reductions and scans. The kernel runs the flat scan's tiles, block scan and lookback on
// sections of the merge path, with an operator that forgets everything before a segment's end.
#ifndef PRIMITIVES_FAMILIES_SEGMENTS_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_SEGMENTS_KERNEL_CUH_

#include "primitives/device/block.cuh"
#include "primitives/device/kernel_set.cuh"
#include "primitives/device/lookback.cuh"
#include "primitives/device/open_segment.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/device/tile.cuh"
#include "primitives/families/segments/merge_path.cuh"

namespace gpuprims::internal {

template <class Op>
using open_segment_lookback = lookback<typename open_segment_op<Op>::value>;

// Whether the tile's `segment` starts at its item `index`.
__device__ inline bool starts_at(const path_tile &tile, const staged_ends &ends, int segment,
                                 int index) {
  return segment > 0 ? ends[segment - 1] == index
                     : index == 0 && tile.first_segment_start == tile.range.begin;
}

// Folds each worker's slice, calling on_end(the segment's total within the slice) at each end.
// Returns the total of what is left open.
template <class Op, class Item, class Where, class OnEnd>
__device__ auto fold_slices(const Op &op, const path_slice<Item> &slice, const staged<Item> &items,
                            const staged_ends &ends, Where where, OnEnd on_end) {
  const tile_local_op<Op> local = {op};
  auto total = local.identity();
  slice.walk(
      items, ends, [&](const Item &item, int i) { total = local.fold_item(total, item, i, where); },
      [&] {
        on_end(total);
        total = local.identity();
      });
  return total;
}

// Under GP_SCRATCH_WITHOUT_TICKETS, the last part must look back over all the others.
template <unsigned item_cost>
__device__ unsigned first_needed_part(const gp_segment_args &args) {
  return args.tiles.grid.scratch_mode & GP_SCRATCH_WITHOUT_TICKETS
             ? 0
             : part_of_last_end<item_cost>(args);
}

// The total of a part's first segment to end, which earlier parts may add to. Only thread 0 uses
// this total, which in every thread's registers would make an arg-reduction spill.
template <class T>
struct waiting_total {
  T total;
};

// `loads` counts the block's tiles.
template <class Op>
__device__ void reduce_segments_of_part(const gp_segment_args &args, const Op &op, ticket own,
                                        unsigned &loads) {
  using input = typename Op::item;
  using T = typename Op::value;
  constexpr unsigned item_cost = sizeof(input) + kSecondBytes<typename Op::source_type>;
  using tile_local_value = typename tile_local_op<Op>::value;
  const tile_local_op<Op> local = {op};
  const open_segment_op<Op> open_op = {op};
  const seed<T> start = op.start();
  if (threadIdx.x == GP_TILE_THREADS - 1 && args.guesses)
    prefetch_items(op.source, args.tiles, first_tile_of(args, own.tile) * args.tiles.items,
                   GP_GUESSED_BYTES / sizeof(input));
  cut_part<item_cost>(args, own.tile);
  await_pace(args.pace, own.tile);

  auto open = open_op.identity();  // across the part's tiles
  T &first_total = block_shared<waiting_total<T>>().total;
  bool first_waits = false;
  GP_NO_UNROLL
  for (unsigned index = 0; index < tiles_in_part(args, own.tile); ++index) {
    const path_tile tile = tile_of_part<item_cost>(args, index);
    char *ends_region = dynamic_shared() + input_room<typename Op::source_type>(tile.range.count);
    auto *totals = reinterpret_cast<tile_local_value *>(
        ends_region + GP_STAGED_BYTES(tile.ends, sizeof(uint32_t)));
    const staged<input> items = start_staging(op.source, dynamic_shared(), args.tiles, tile.range);
    const auto where = start_placing(op.source, dynamic_shared(), args.tiles, tile.range);
    const staged_ends ends(ends_region, args, tile);
    finish_loads(loads++);
    __syncthreads();

    const path_slice<input> slice(tile, ends);
    const tile_local_value left_open =
        Op::source_type::in_haste(op, [&](const Op &known, auto check) {
          tile_local_value *next_total = totals + slice.segment;
          return fold_slices(known, slice, items, ends, where, [&](const tile_local_value &total) {
            check(total);
            *next_total++ = total;
          });
        });
    const auto in_tile = block_scan<GP_TILE_THREADS>(open_segment_op<tile_local_op<Op>>{local},
                                                     {left_open, {slice.has_an_end}});
    // Of the segments that end in a slice, only the first can have items before the slice.
    if (slice.has_an_end)
      totals[slice.segment] = local.combine(in_tile.before.total, totals[slice.segment]);
    if (tile.ends > 0) {
      __syncthreads();
      const auto store = [&](int i, const T &of_items, bool is_empty, uint64_t origin) {
        const T total =
            chosen(is_empty, start.when_empty, op.seeded(start.first_operand, of_items));
        op.sink.store(tile.first_segment + i, total, origin);
      };
      // The totals are written from shared memory, so that neighbouring threads write neighbouring
      // outputs.
      int i = static_cast<int>(threadIdx.x);
      if (i == 0) {
        const T total = op.combine(open.total, local.widen(totals[0], where));
        const bool is_empty = starts_at(tile, ends, 0, ends[0]);
        if (open.ends.exist() || is_empty) {
          store(0, total, is_empty, tile.first_segment_start);
        } else {
          first_total = total;
          first_waits = true;
        }
        i += GP_TILE_THREADS;
      }
      GP_UNROLL_BY(4)
      for (; i < tile.ends; i += GP_TILE_THREADS)
        store(i, local.widen(totals[i], where), ends[i - 1] == ends[i],
              tile.range.begin + ends[i - 1]);
    }
    open = open_op.combine(open, {local.widen(in_tile.total.total, where), in_tile.total.ends});
    fence_before_bulk_copy();
    __syncthreads();  // the next tile overwrites this one
  }

  const bool looks_back = open.ends.exist() || open_segment_lookback<Op>::relays(own) ||
                          args.tiles.grid.scratch_mode & GP_SCRATCH_WITHOUT_TICKETS;
  own.first_needed = looks_back ? first_needed_part<item_cost>(args) : UINT32_MAX;
  const path_cut first = block_shared<part_cuts>().at[0];
  const T earlier =
      open_segment_lookback<Op>::total_before(open_op, args.tiles.grid, own, open).total;
  if (first_waits)
    op.sink.store(first.segment, op.seeded(start.first_operand, op.combine(earlier, first_total)),
                  first.segment_start);
}

template <class Op>
__device__ void scan_segments_of_tile(const gp_segment_args &args, const Op &op, ticket own,
                                      unsigned round) {
  using input = typename Op::item;
  constexpr unsigned output_bytes =
      is_same<input, typename Op::output> ? 0 : sizeof(typename Op::output);
  constexpr unsigned item_cost =
      sizeof(input) + kSecondBytes<typename Op::source_type> + output_bytes;
  cut_part<item_cost>(args, own.tile);
  await_pace(args.pace, own.tile);
  const path_tile tile = tile_of_part<item_cost>(args, 0);
  char *spare = dynamic_shared() + input_room<typename Op::source_type>(tile.range.count);
  const staged<input> items = start_staging(op.source, dynamic_shared(), args.tiles, tile.range);
  const auto where = start_placing(op.source, dynamic_shared(), args.tiles, tile.range);
  const staged_ends ends(spare + GP_STAGED_BYTES(tile.range.count, output_bytes), args, tile);
  if (threadIdx.x == 0) {
    prefetch_items(op.source, args.tiles, tile.range.begin + args.tiles.prefetch_distance,
                   tile.range.count);
    prefetch_range(args.offsets, args.segments + 1, args.offset_bytes,
                   tile.first_segment + args.prefetch_segments, tile.ends, is_reverse(args.tiles));
  }
  const auto &fetched_start = start_fetching_seed(op);
  finish_loads(round);
  __syncthreads();

  const open_segment_op<Op> open_op = {op};
  const path_slice<input> slice(tile, ends);
  const auto left_open = Op::source_type::in_haste(op, [&](const Op &known, auto) {
    return fold_slices(known, slice, items, ends, where, [](const auto &) {});
  });
  const auto in_tile = block_prefixes<GP_TILE_THREADS>(open_op, {left_open, {slice.has_an_end}});
  own.first_needed = first_needed_part<item_cost>(args);
  const auto start = fetched_start;
  const auto outputs = stage_outputs(op.sink, args.tiles, tile.range, items, spare);
  const bool follows_nothing = starts_at(tile, ends, slice.segment, slice.item);
  const int continued = slice.segment == 0 ? smaller(ends[0] - slice.item, slice.steps) : 0;
  scan_slice(
      op, start, args.exclusive, preceded_by(since_last_end(op, in_tile.before), follows_nothing),
      chosen(slice.has_an_end, op.identity(), left_open), {slice.item, slice.item + continued},
      outputs,
      [&](auto &scan) {
        shared_pointer<typename Op::output> next_output = &outputs[slice.item];
        slice.walk(
            items, ends,
            [&](const input &item, int i) {
              *next_output = scan.next(op, item, where(i), args.exclusive);
              next_output += outputs.step;
            },
            [&] { scan.restart(op, start); });
      },
      [&] {
        const auto earlier =
            open_segment_lookback<Op>::prefix_before(open_op, args.tiles.grid, own, in_tile.total);
        return preceded_by(since_last_end(op, earlier), follows_nothing);
      });
  if (warp_index() > 0) store_staged(op.sink, args.tiles, tile.range, outputs);
}

template <class Scheme, class Op, bool scans>
__global__ void __launch_bounds__(GP_TILE_THREADS, GP_SEGMENT_BLOCKS_PER_SM(kSizes<Op>, scans))
    segmented_kernel(gp_segment_args args, const Op op) {
  static_assert(sizeof(args) <= 128, "nvcc would not optimize loops by what larger arguments hold");
  // These arguments have these values already, but now the compiler knows.
  if (scans) args.long_parts = 0;
  if (!scans) args.tiles.direction = 1;
  unsigned loads = 0;
  follow_previous_kernel();
  const auto prepare = [&] {
    prefetch_early_tile<open_segment_lookback<Op>>(op.source, args.tiles);
    prepare_loads();
  };
  for_each_tile<Scheme>(args.tiles.grid, prepare, [&](ticket own, unsigned round) {
    if constexpr (scans) {
      scan_segments_of_tile(args, op, own, round);
    } else {
      reduce_segments_of_part(args, op, own, loads);
    }
  });
}

template <bool scans>
struct segmented_kernels : kernel_set {
  template <class Scheme, class Op, gp_variant>
  static constexpr auto kernel_for() {
    return segmented_kernel<Scheme, Op, scans>;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SEGMENTS_KERNEL_CUH_
