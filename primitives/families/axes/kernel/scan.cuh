// A scan's part, which is one tile. Each thread folds a slice. The line's other threads and then
// the lookback supply what came before the slice, and the thread goes over the slice again to write
// it.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_SCAN_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_SCAN_CUH_

#include "primitives/device/lookback.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/families/axes/kernel/inputs.cuh"
#include "primitives/families/axes/kernel/line_group.cuh"
#include "primitives/families/axes/kernel/nested_lookback.cuh"

namespace gpuprims::internal {

// Which of its column's outputs a thread writes. Where two strips overlap, both work out the same
// values, and the strip in which a sector starts writes the whole sector.
template <class Op>
class output_share {
  static constexpr bool kMayOverlap = GP_MAY_OVERLAP(kSizes<Op>);
  static constexpr uint32_t kSize = sizeof(typename Op::output);

  // These count bytes from where the strip's first sector may start: to this column, and to the
  // next strip.
  uint32_t column_ = 0, end_ = UINT32_MAX;
  uint32_t sector_mask_ = 0;

 public:
  __device__ output_share(const gp_axes_args &args, const Op &op, const part_place &part) {
    if constexpr (kMayOverlap) {
      if (args.overlap == 0) return;
      uint32_t band = part.stack;
      const uint32_t strip = take_digit(band, args.stacks_per_band);
      const uint32_t before = strip == 0 ? GP_SECTOR_BYTES : 0;
      const uint32_t shared = strip + 1 < args.stacks_per_band.count ? args.overlap : 0;
      column_ = before + line_threads{args.across_bits, args.member_bits}.column() * kSize;
      end_ = before + (args.lines.legs - shared) * kSize;
      // In place, the next strip may have overwritten its items by now. The L2 then has their
      // sector, so writing a part of the sector costs nothing.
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

// Returns where the tile's outputs are staged. Asking late spares the lookback a register.
template <class Op, class Output = typename Op::output>
__device__ Output *output_room(const gp_axes_args &args, const Op &op, const box &at,
                               typename Op::item *staged) {
  if (is_same<typename Op::item, Output> && args.reuses_tile)
    return reinterpret_cast<Output *>(staged);
  return tile_transfer<true>{args, at}.room<Output>(op.sink);
}

// The second pass over a slice.
template <class Op, class Item, class Scanner, class Output = typename Op::output>
__device__ void write_slice(const gp_axes_args &args, const Op &op, const part_place &part,
                            const box &at, const slice_place &slice, Item *staged, Scanner scan) {
  constexpr int batch = sizeof(Item) < 4 ? 8 : 4;
  const auto items = slice.items(args, staged);
  const auto where = slice.places(args, op.source, at);
  const auto next = [&](const Item &item, int i) {
    return scan.next(op, item, where(i), args.exclusive);
  };
  if (args.writes_through) {
    const int64_t step = args.along.step.out;
    auto to = cursor_of(op.sink, slice.start.out + slice.begin * step);
    const output_share<Op> share(args, op, part);
    return items.template for_each_batch<batch>(item_by_item([&](const Item &item, int i) {
      const Output output = next(item, i);
      if (share.has(to)) store_output(op.sink, to, output);
      to += step;
    }));
  }
  if constexpr (is_same<Item, Output>) {
    if (args.reuses_tile && (items.has_packs || items.has_words()))
      return items.template for_each_neighbour<true>(
          item_by_item([&](Item &item, int i) { item = next(item, i); }));
  }
  Output *to = output_room(args, op, at, staged) +
               (slice.start.staged_out + slice.begin * args.along.step.staged_out);
  items.template for_each_batch<batch>(item_by_item([&](const Item &item, int i) {
    *to = next(item, i);
    to += args.along.step.staged_out;
  }));
}

// Scans a tile that has_short_lines, `size` lines at a time. A line's outputs go to the cursor
// cursor_at(the line's offsets), which moves by `step`, and put(cursor, output) writes one.
template <int size, class Op, class CursorAt, class Step, class Put>
__device__ void scan_groups(const gp_axes_args &args, const Op &op, const box &at,
                            typename Op::item *staged, const seed<typename Op::value> &start,
                            CursorAt cursor_at, Step step, Put put) {
  own_lines(args, {0, 0}, at).for_each_short<size>([&](const slice_place &first, int reach) {
    const line_group<size> group(args, first, reach);
    scanner<Op, 1> scans[size];
    decltype(cursor_at(gp_offsets{})) to[size];
    GP_UNROLL
    for (int k = 0; k < size; ++k) {
      scans[k] = scanner_after(op, as_prefix(start.first_operand), true, start);
      to[k] = cursor_at(group.line[k].start);
    }
    group.for_each_item(args, staged, [&](int k, const typename Op::item &item, int i) {
      const auto where = group.line[k].places(args, op.source, at);
      const auto output = scans[k].next(op, item, where(i), args.exclusive);
      if (group.line[k].has_line) put(to[k], output);
      to[k] += step;
    });
  });
}

template <class Op, class Output = typename Op::output>
__device__ void scan_short_lines(const gp_axes_args &args, const Op &op, const box &at,
                                 typename Op::item *staged, const seed<typename Op::value> &start) {
  if (args.writes_through)
    return scan_groups<1>(
        args, op, at, staged, start,
        [&](const gp_offsets &line) { return cursor_of(op.sink, line.out); }, args.along.step.out,
        [&](auto to, const Output &output) { store_output(op.sink, to, output); });
  constexpr int size = kLinesInGroup<Op, true>;
  Output *outputs = output_room(args, op, at, staged);
  const auto cursor_at = [&](const gp_offsets &line) { return outputs + line.staged_out; };
  const int step = args.along.step.staged_out;
  const auto put = [](Output *to, const Output &output) { *to = output; };
  if (size > 1 && args.groups_lines)
    return scan_groups<size>(args, op, at, staged, start, cursor_at, step, put);
  scan_groups<1>(args, op, at, staged, start, cursor_at, step, put);
}

// Calls use(prefix) with the seed and the items of a line that come before a thread's slice. An
// operator that nests gets only the levels that the call has, as each level is an addition for
// every item.
template <class Op, class T, class Fold, class Use>
__device__ void with_prefix_in_line(const gp_axes_args &args, const Op &op, const part_place &part,
                                    uint32_t tag, bool looks_back, bool has_line,
                                    const T &first_operand, Fold fold_slice, Use use) {
  const line_threads threads = {args.across_bits, args.member_bits};
  if constexpr (Op::nests) {
    if (threads.member_bits == 0 && !looks_back) return use(as_prefix(first_operand));
    const T of_slice = fold_slice();
    const auto in_tile = threads.scan_nested(op, of_slice);
    if (!looks_back)
      return with_fewest_addends(op, nest(op, as_prefix(first_operand), in_tile.before), of_slice,
                                 use);
    const nested_lookback<T> lookback_of_line(args, threads, part, tag, has_line);
    const auto earlier = lookback_of_line.pass_on(op, first_operand, in_tile.total);
    if (Op::sink_type::rounds || threads.columns() < kWarpSize)
      return with_fewest_addends(op, nest(op, earlier, in_tile.before), of_slice, use);
    use(nest(op, earlier, as_prefix(in_tile.before.addend[2])));  // No two members share a warp.
  } else {
    T before = op.identity();
    if (threads.member_bits > 0 || looks_back) {
      const auto in_tile = threads.scan(op, fold_slice());
      before = in_tile.before;
      if (looks_back) {
        const auto join = [&](const T &of_member) { return threads.scan(op, of_member).total; };
        const column_lookback<T, true> lookback_of_line(args, threads, part, tag, has_line);
        before = op.combine(lookback_of_line.pass_on(op, in_tile.total, join), before);
      }
    }
    use(as_prefix(op.combine(first_operand, before)));
  }
}

template <class Op>
__device__ void scan_part(const gp_axes_args &args, const Op &op, ticket own) {
  using item = typename Op::item;
  using value = typename Op::value;
  part_place part(args, own.tile);
  // Without anew(), the compiler would keep what the position comes from, and spill registers.
  part.position = anew(part.position);
  const line_threads threads = {args.across_bits, args.member_bits};
  const box at = part.tile(args, part.position);
  item *staged = start_loading(args, op.source, at);
  if (args.parts_ahead > 0 && args.parts_ahead < args.grid.parts - own.tile)
    prefetch_part(args, op.source, own.tile + args.parts_ahead);
  const seed<value> &start = start_fetching_seed(op);
  await_tile();

  const auto scan_in_line = [&](const slice_place &slice, bool looks_back) {
    with_prefix_in_line(
        args, op, part, own.tag, looks_back, slice.has_line, start.first_operand,
        [&] { return slice.items(args, staged).fold(op, slice.places(args, op.source, at)); },
        [&](const auto &before) {
          write_slice(args, op, part, at, slice, staged,
                      scanner_after(op, before, part.position == 0 && slice.begin == 0, start));
        });
  };
  // A lookback and the loop of rounds would together spill the registers of these operators.
  constexpr bool has_own_lookback_copy = Op::nests || sizeof(value) > 8;
  const bool looks_back = args.parts_per_line.count > 1;
  if (args.has_short_lines) {
    scan_short_lines(args, op, at, staged, start);
  } else if (has_own_lookback_copy && looks_back) {
    scan_in_line(own_lines(args, threads, at).only(), true);
  } else {
    own_lines(args, threads, at).for_each([&](const slice_place &slice) {
      scan_in_line(slice, !has_own_lookback_copy && looks_back);
    });
  }
  __syncthreads();  // for the scheme too
  if (!args.writes_through) store_tile(args, op.sink, at, output_room(args, op, at, staged));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_SCAN_CUH_
