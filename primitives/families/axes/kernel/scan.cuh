// A scan's part, which is one tile. Each thread folds a slice. The line's other threads and then
// the lookback supply what came before the slice, and the thread goes over the slice again to write
// it.
//
// Each kind of prefix brings its own copy of write_slice(), and store_tile() lies after them all.
// The kinds are kept few, as code past the first 64 KiB is slow to fetch; see docs/architecture.md.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_SCAN_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_SCAN_CUH_

#include "primitives/device/lookback.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/families/axes/kernel/inputs.cuh"
#include "primitives/families/axes/kernel/line_group.cuh"
#include "primitives/families/axes/kernel/line_prefix.cuh"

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

// A staged tile, and a thread's share of it.
template <class Op, class Item = typename Op::item, class Output = typename Op::output>
struct tile_to_scan {
  const gp_axes_args &args;
  const Op &op;
  const part_place &part;
  const box &at;
  staged_tiles<typename Op::source_type> staged;
  const seed<typename Op::value> &start = start_fetching_seed(op);
  const own_lines early_lines = find_lines();

  __device__ own_lines find_lines() const {
    return {args, {args.across_bits, args.member_bits}, at};
  }

  // Wide values leave no registers for lines that were found while the tile loaded.
  __device__ own_lines lines() const {
    return sizeof(typename Op::value) <= 8 ? early_lines : find_lines();
  }

  // Returns where the tile's outputs are staged. Asking late spares the lookback a register.
  __device__ Output *output_room() const {
    if (is_same<Item, Output> && args.reuses_tile)
      return reinterpret_cast<Output *>(lead_of(staged));
    return tile_transfer<array_role::kOutput>{args, at}.room<Output>(op.sink);
  }

  __device__ typename Op::value first_operand_of(const slice_place &line) const {
    if (usually(!args.has_init_each) || !line.has_line) return start.first_operand;
    const gp_line_numbering &numbering = args.numbering;
    double number = numbering.first_line;
    double offset = static_cast<double>(line.start.out) - numbering.lowest_output;
    GP_NO_UNROLL
    for (unsigned d = 0; offset > 0; ++d) {
      const double digit = trunc((offset + 0.5) * reciprocal_of(numbering.step[d].outputs));
      offset = fma(-digit, numbering.step[d].outputs, offset);
      number = fma(digit, numbering.step[d].lines, number);
    }
    return op.own_init(static_cast<int64_t>(number));
  }

  // The second pass over a slice.
  template <class T, int levels>
  __device__ void write_slice(const slice_place &slice, const prefix<T, levels> &before) const {
    // Rounded outputs rarely need several addends, so that copy keeps to its plainest loops.
    constexpr bool is_rare = Op::sink_type::rounds && levels > 1;
    constexpr bool is_paired = Op::source_type::is_paired;
    constexpr int batch = sizeof(Item) < 4 && !is_rare ? 8 : 4;
    const bool follows_nothing = part.position == 0 && slice.begin == 0 && !args.has_init_each;
    auto scan = scanner_after(op, before, follows_nothing, start);
    const auto items = slice.items(args, staged);
    const auto where = slice.places(args);
    const auto next = [&](const auto &item, int i) {
      return scan.next(op, item, where(i), args.exclusive);
    };
    if (args.writes_through) {
      const int64_t step = args.along.step.out;
      auto to = cursor_of(op.sink, slice.start.out + slice.begin * step);
      const output_share<Op> share(args, op, part);
      return items.template for_each_batch<batch>(item_by_item([&](const auto &item, int i) {
        const Output output = next(item, i);
        if (share.has(to)) store_output(op.sink, to, output);
        to += step;
      }));
    }
    if constexpr (is_same<Item, Output> && !is_rare && !is_paired) {
      if (args.reuses_tile && (items.has_packs || items.has_words()))
        return items.template for_each_neighbour<true>(
            item_by_item([&](Item &item, int i) { item = next(item, i); }));
    }
    Output *to =
        output_room() + (slice.start.staged_out + slice.begin * args.along.step.staged_out);
    if constexpr (is_paired) {
      const int step = args.along.step.staged_out;
      if (items.has_packs && pack_cursor<Output>::can_take({output_room(), step})) {
        pack_cursor<Output> packs({to, step});
        return items.for_each_pack_of_pairs([&](const auto &pairs, int first) {
          Output outputs[pack<Item>::count];
          item_by_item([&](const auto &pair, int i) { outputs[i] = next(pair, first + i); })(pairs,
                                                                                             0);
          packs.write(outputs);
        });
      }
    }
    items.template for_each_batch<batch>(item_by_item([&](const auto &item, int i) {
      *to = next(item, i);
      to += args.along.step.staged_out;
    }));
  }

  __device__ void scan_in_line(const slice_place &slice, uint32_t tag, bool looks_back) const {
    with_prefix_in_line(
        args, op, part, tag, looks_back, slice.has_line, [&] { return first_operand_of(slice); },
        [&] { return slice.items(args, staged).fold(op, slice.places(args)); },
        [&](const auto &before) {
          if constexpr (Op::source_type::is_paired) {
            // Two inputs leave no registers to keep the slice in during a lookback.
            write_slice(looks_back ? find_lines().only() : slice, before);
          } else {
            write_slice(slice, before);
          }
        });
  }

  // Scans a tile that has_short_lines, `size` lines at a time. A line's outputs go to the cursor
  // cursor_at(the line's offsets), which moves by `step`, and put(cursor, output) writes one.
  template <int size, class CursorAt, class Step, class Put>
  __device__ void scan_groups(CursorAt cursor_at, Step step, Put put) const {
    lines().template for_each_short<size>([&](const slice_place &first, int reach) {
      const line_group<size> group(args, first, reach);
      scanner<Op, 1> scans[size];
      decltype(cursor_at(gp_offsets{})) to[size];
      GP_UNROLL
      for (int k = 0; k < size; ++k) {
        scans[k] = scanner_after(op, as_prefix(start.first_operand), true, start);
        to[k] = cursor_at(group.line[k].start);
      }
      group.for_each_item(args, staged, [&](int k, const auto &item, int i) {
        const auto where = group.line[k].places(args);
        const auto output = scans[k].next(op, item, where(i), args.exclusive);
        if (group.line[k].has_line) put(to[k], output);
        to[k] += step;
      });
    });
  }

  __device__ void scan_short_lines() const {
    if (args.writes_through)
      return scan_groups<1>(
          [&](const gp_offsets &line) { return cursor_of(op.sink, line.out); }, args.along.step.out,
          [&](auto to, const Output &output) { store_output(op.sink, to, output); });
    constexpr int size = kLinesInGroup<Op, true>;
    Output *outputs = output_room();
    const auto cursor_at = [&](const gp_offsets &line) { return outputs + line.staged_out; };
    const int step = args.along.step.staged_out;
    const auto put = [](Output *to, const Output &output) { *to = output; };
    if (size > 1 && args.groups_lines) return scan_groups<size>(cursor_at, step, put);
    scan_groups<1>(cursor_at, step, put);
  }
};

template <class Op>
__device__ void scan_part(const gp_axes_args &args, const Op &op, ticket own) {
  part_place part(args, own.tile, true);
  // Without anew(), the compiler would keep what the position comes from, and spill registers.
  part.position = anew(part.position);
  const box at = part.tile(args, part.position);
  const auto staged = start_loading(args, op.source, at);
  if (args.parts_ahead > 0 && args.parts_ahead < args.grid.parts - own.tile)
    prefetch_part<true>(args, op.source, own.tile + args.parts_ahead);
  const tile_to_scan<Op> tile = {args, op, part, at, staged};
  await_tile();

  // A lookback and the loop of rounds would together spill the registers of these operators.
  constexpr bool has_own_lookback_copy =
      (Op::nests && !Op::sink_type::rounds) || sizeof(typename Op::value) > 8;
  const bool looks_back = args.parts_per_line.count > 1;
  if (args.has_short_lines) {
    tile.scan_short_lines();
  } else if (has_own_lookback_copy && looks_back) {
    tile.scan_in_line(tile.lines().only(), own.tag, true);
  } else {
    tile.lines().for_each([&](const slice_place &slice) {
      tile.scan_in_line(slice, own.tag, !has_own_lookback_copy && looks_back);
    });
  }
  __syncthreads();  // for the scheme too
  if (!args.writes_through) store_tile(args, op.sink, at, tile.output_room());
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_SCAN_CUH_
