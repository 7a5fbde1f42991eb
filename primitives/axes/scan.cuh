// A scan's part, which is one tile. Each lane folds a run, its team and then the chain supply what
// came before the run, and the lane goes over the run again to write it.
#ifndef PRIMITIVES_AXES_SCAN_CUH_
#define PRIMITIVES_AXES_SCAN_CUH_

#include "primitives/axes/inputs.cuh"
#include "primitives/axes/nested_chain.cuh"
#include "primitives/axes/turns.cuh"
#include "primitives/device/lookback.cuh"
#include "primitives/device/scanner.cuh"

namespace gpuprims::internal {

// Which of its column's outputs a thread writes. Where two strips overlap, both work out the same
// values, and the one in which a sector starts writes all of it.
template <class Op>
class output_share {
  static constexpr bool kMayOverlap = GP_MAY_OVERLAP(kSizes<Op>);
  static constexpr uint32_t kSize = sizeof(typename Op::output);

  // In bytes: from where the strip's first sector may start, to this column and to the next strip.
  uint32_t column_ = 0, end_ = UINT32_MAX;
  uint32_t sector_mask_ = 0;

 public:
  __device__ output_share(const gp_axes_args &args, const Op &op, const part_place &part,
                          uint32_t column) {
    if constexpr (kMayOverlap) {
      if (args.overlap == 0) return;
      const uint32_t before = part.strip == 0 ? GP_SECTOR_BYTES : 0;
      column_ = before + column * kSize;
      end_ = before + part.own_columns(args) * kSize;
      // In place, the next strip may have overwritten its items by now. The L2 has their sector
      // then, so a part of it costs nothing.
      const bool is_in_place = static_cast<const void *>(op.source.array()) == op.sink.array();
      sector_mask_ = is_in_place ? 0 : GP_SECTOR_BYTES - 1;
    }
  }

  template <class Cursor>
  __device__ bool has([[maybe_unused]] Cursor output) const {
    if constexpr (kMayOverlap) {
      const auto address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(output));
      return column_ - (address & sector_mask_) < end_;
    } else {
      return true;
    }
  }
};

// The second pass over a run.
template <bool is_short, class Op, class Item, class Output, class Scanner>
__device__ void write_run(const gp_axes_args &args, const Op &op, const part_place &part,
                          const box &at, const run_place &run, Item *staged, Output *outputs,
                          Scanner scan) {
  constexpr int batch = sizeof(Item) < 4 ? 8 : 4;
  const auto items = run.items<is_short>(args, staged);
  const auto where = run.places(args, op.source, at);
  const auto next = [&](const Item &item, int i) {
    return scan.next(op, item, where(i), args.exclusive);
  };
  if (!is_short && args.writes_through) {
    const int64_t step = args.side[GP_ALONG].out;
    auto to = cursor_of(op.sink, run.output + run.begin * step);
    const output_share<Op> share(args, op, part, run.across);
    return items.template for_each_item<batch>([&](const Item &item, int i) {
      const Output output = next(item, i);
      if (share.has(to)) store_output(op.sink, to, output);
      to += step;
    });
  }
  if constexpr (is_same<Item, Output>) {
    if (items.has_packs || items.has_words())
      return items.template for_each_neighbour<true>(
          [&](Item &item, int i) { item = next(item, i); });
  }
  Output *to = outputs + run.staged_output;
  items.template for_each_item<batch>([&](const Item &item, int i) {
    *to = next(item, i);
    to += args.out.pitch[GP_ALONG];
  });
}

// Calls use(prefix) with the seed and the items of a line that come before a lane's run. An
// operator that nests gets only the levels that the call has, as each is an addition for every
// item.
template <class Op, class T, class Fold, class Use>
__device__ void with_prefix_in_line(const gp_axes_args &args, const Op &op, const part_place &part,
                                    uint32_t tag, bool is_chained, bool has_line,
                                    const T &first_operand, Fold fold_run, Use use) {
  const team lanes = {args.across_bits, args.lane_bits};
  if constexpr (Op::nests) {
    if (lanes.lane_bits == 0 && !is_chained) return use(as_prefix(first_operand));
    const T of_run = fold_run();
    const auto in_tile = lanes.scan_nested(op, of_run);
    if (!is_chained)
      return with_fewest_addends(op, nest(op, as_prefix(first_operand), in_tile.before), of_run,
                                 use);
    const nested_chain<T> links(args, lanes, part, tag, has_line);
    const auto earlier = links.pass_on(op, first_operand, in_tile.total);
    if (Op::sink_type::rounds || lanes.columns() < kWarpSize)
      return with_fewest_addends(op, nest(op, earlier, in_tile.before), of_run, use);
    use(nest(op, earlier, as_prefix(in_tile.before.addend[2])));  // no lanes share a warp
  } else {
    T before = op.identity();
    if (lanes.lane_bits > 0 || is_chained) {
      const auto in_tile = lanes.scan(op, fold_run());
      before = in_tile.before;
      if (is_chained) {
        const auto join = [&](const T &of_lane) { return lanes.scan(op, of_lane).total; };
        const chain<T, true> links(args, lanes, part, tag, has_line);
        before = op.combine(links.pass_on(op, in_tile.total, join), before);
      }
    }
    use(as_prefix(op.combine(first_operand, before)));
  }
}

template <class Op>
__device__ void scan_part(const gp_axes_args &args, const Op &op, ticket own) {
  using item = typename Op::item;
  using value = typename Op::value;
  using output = typename Op::output;
  const part_place part(args, own.tile);
  const team lanes = {args.across_bits, args.lane_bits};
  const box at = part.tile(args, part.link);
  item *staged = start_loading(args, op.source, at);
  if (args.parts_ahead > 0 && args.parts_ahead < args.grid.parts - own.tile)
    prefetch_part(args, op.source, own.tile + args.parts_ahead);
  output *outputs = is_same<item, output> ? reinterpret_cast<output *>(staged)
                                          : tile_transfer<true>{args, at}.room<output>(op.sink);
  const seed<value> &start = start_fetching_seed(op);
  await_tile();

  const auto scan_in_line = [&](const run_place &run, bool is_chained) {
    with_prefix_in_line(
        args, op, part, own.tag, is_chained, run.has_line, start.first_operand,
        [&] { return run.items<false>(args, staged).fold(op, run.places(args, op.source, at)); },
        [&](const auto &before) {
          write_run<false>(args, op, part, at, run, staged, outputs,
                           scanner_after(op, before, part.link == 0 && run.begin == 0, start));
        });
  };
  // A chain and the loop of turns would together spill the registers of these operators.
  constexpr bool parts_chains = Op::nests || sizeof(value) > 8;
  const bool is_chained = args.links.count > 1;
  if (args.has_short_lines) {
    for_each_run<true>(args, {args.across_bits, 0}, at, [&](const run_place &run) {
      write_run<true>(args, op, part, at, run, staged, outputs,
                      scanner_after(op, as_prefix(start.first_operand), true, start));
    });
  } else if (parts_chains && is_chained) {
    for_each_run<false, true>(args, lanes, at,
                              [&](const run_place &run) { scan_in_line(run, true); });
  } else {
    for_each_run<false>(args, lanes, at, [&](const run_place &run) {
      scan_in_line(run, !parts_chains && is_chained);
    });
  }
  __syncthreads();  // for the scheme too
  if (!args.writes_through) store_tile(args, op.sink, at, outputs);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_SCAN_CUH_
