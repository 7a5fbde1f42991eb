// A scan's part, which is one tile. Each lane folds a run, its team and then the chain supply what
// came before the run, and the lane goes over the run again to write it.
#ifndef PRIMITIVES_AXES_SCAN_CUH_
#define PRIMITIVES_AXES_SCAN_CUH_

#include "primitives/axes/chain.cuh"
#include "primitives/axes/run.cuh"
#include "primitives/axes/transfer.cuh"
#include "primitives/device/lookback.cuh"
#include "primitives/device/scanner.cuh"

namespace gpuprims::internal {

// The second pass over a run.
template <class Op, class Item, bool is_short, class Output>
__device__ void write_run(const Op &op, const staged_run<Item, is_short> &items,
                          const typename Op::value &prefix, const typename Op::value &first_output,
                          Output *staged) {
  const gp_axes_args &args = items.args;
  scanner<Op> scan;
  scan.restart(op, prefix, first_output);
  const auto next = [&](const Item &item, int i) {
    return scan.next(op, op.source.map(item, items.place_of(i)), args.exclusive);
  };
  if (!is_short && args.writes_through) {
    const int64_t step = args.side[GP_ALONG].out;
    auto to = cursor_of(op.sink, items.run.output + items.run.begin * step);
    return items.for_each_item([&](const Item &item, int i) {
      store_output(op.sink, to, next(item, i));
      to += step;
    });
  }
  if constexpr (is_same<Item, Output>) {
    if (items.has_packs() || items.has_words())
      return items.template for_each_neighbour<true>(
          [&](Item &item, int i) { item = next(item, i); });
  }
  Output *to = staged + items.run.staged_output;
  items.for_each_item([&](const Item &item, int i) {
    *to = next(item, i);
    to += args.out.pitch[GP_ALONG];
  });
}

template <class Op>
__device__ void scan_part(const gp_axes_args &args, const Op &op, ticket own) {
  using item = typename Op::item;
  using value = typename Op::value;
  using output = typename Op::output;
  const part_place part(args, own.tile);
  const team lanes = {args.across_bits, args.lane_bits};
  const box at = part.tile(args, part.link);
  // If the first tiles all loaded together, every chain would wait for the last to arrive.
  if (own.tile > args.early_parts && own.tile < args.paced_parts)
    spin((own.tile - args.early_parts) * args.pace);
  item *staged = start_loading(args, op.source, at);
  if (args.parts_ahead > 0 && args.parts_ahead < args.grid.parts - own.tile)
    prefetch_part(args, op.source, own.tile + args.parts_ahead);
  output *outputs = is_same<item, output> ? reinterpret_cast<output *>(staged)
                                          : tile_transfer<true>{args, at}.room<output>(op.sink);
  const seed<value> start = op.start();
  await_tile();

  if (args.has_short_lines) {
    for_each_run<true>(args, {args.across_bits, 0}, at, [&](const run_place &run) {
      write_run(op, staged_run<item, true>{args, at, run, staged}, start.first_operand,
                start.when_empty, outputs);
    });
  } else {
    for_each_run<false>(args, lanes, at, [&](const run_place &run) {
      const staged_run<item, false> items = {args, at, run, staged};
      value prefix = start.first_operand;
      if (lanes.lane_bits > 0 || args.links.count > 1) {
        const auto in_tile = lanes.scan(op, items.fold(op));
        if (args.links.count > 1) {
          const auto join = [&](const value &of_lane) { return lanes.scan(op, of_lane).total; };
          const chain<value> links(args, lanes, part, own.tag, run.has_line);
          prefix = op.combine(prefix, links.pass_on(op, in_tile.total, true, join));
        }
        prefix = op.combine(prefix, in_tile.before);
      }
      write_run(op, items, prefix, part.link == 0 && run.begin == 0 ? start.when_empty : prefix,
                outputs);
    });
  }
  __syncthreads();  // for the scheme too
  if (!args.writes_through) store_tile(args, op.sink, at, outputs);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_SCAN_CUH_
