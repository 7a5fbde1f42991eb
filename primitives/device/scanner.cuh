// The second pass of any scan over a worker's slice of staged items.
#ifndef PRIMITIVES_DEVICE_SCANNER_CUH_
#define PRIMITIVES_DEVICE_SCANNER_CUH_

#include "primitives/device/staging.cuh"

namespace gpuprims::internal {

// A thread with no other errand fetches the seed while the tile loads. The seed may be read once
// the tile may.
template <class Op>
__device__ const seed<typename Op::value> &start_fetching_seed(const Op &op) {
  auto &start = block_shared<seed<typename Op::value>>();
  if (threadIdx.x == GP_TILE_THREADS - 2 * kWarpSize) start = op.start();
  return start;
}

// Turns a slice of items into outputs.
template <class Op, int levels, class T = typename Op::value>
struct scanner {
  // An exclusive scan holds each result back for one item, in whichever form takes fewer registers.
  static constexpr bool holds_outputs = sizeof(T) > 8 && sizeof(typename Op::output) < sizeof(T);
  using held = either<holds_outputs, typename Op::output, T>;
  using running = decltype(Op::settle(bits_as<T>(0)));

  prefix<T, levels> before;
  running total;  // of the slice so far, and unless the operator nests, of `before` too
  held latest;
  T restarted_from;  // is the seed's first operand, if has_restarted
  bool has_restarted = false;
  // Outputs lack the earlier tiles until the scanner restarts; see scan_slice().
  bool is_incomplete = false;

  template <class Result>
  static __device__ held hold(const Op &op, const Result &result) {
    if constexpr (holds_outputs) {
      return op.sink.finish(result);
    } else {
      return result;
    }
  }

  scanner() = default;

  // If no item comes before the slice, an exclusive scan's first output is that of an empty call.
  __device__ scanner(const Op &op, const prefix<T, levels> &before_slice, bool follows_nothing,
                     const seed<T> &start)
      : before(before_slice),
        total(Op::settle(Op::nests ? op.identity() : before_slice.addend[0])),
        latest(hold(op, chosen(follows_nothing, start.when_empty, total_of(op, before_slice)))),
        restarted_from(start.first_operand) {}

  // Begins the next segment.
  __device__ void restart(const Op &op, const seed<T> &start) {
    total = Op::settle(Op::nests ? op.identity() : start.first_operand);
    latest = hold(op, start.when_empty);
    has_restarted = true;
  }

  template <class Item, class Place>
  __device__ typename Op::output next(const Op &op, const Item &item, const Place &at,
                                      bool exclusive) {
    running result = total = Op::source_type::scan_item(op, total, item, at);
    if constexpr (Op::nests)
      result =
          has_restarted ? op.combine(restarted_from, total) : Op::add_prefix(op, before, total);
    const held earlier = latest;
    latest = hold(op, result);
    const held wanted = chosen(exclusive, earlier, latest);
    if constexpr (is_same<T, typename Op::output>) {
      if (is_incomplete & !has_restarted) return wanted;
    }
    if constexpr (holds_outputs) {
      return wanted;
    } else {
      return op.sink.finish(wanted);
    }
  }
};

template <class Op, class T, int levels>
__device__ scanner<Op, levels> scanner_after(const Op &op, const prefix<T, levels> &before,
                                             bool follows_nothing, const seed<T> &start) {
  return {op, before, follows_nothing, start};
}

// Whether a prefix's total, as the only addend, takes a slice whose total is `of_slice` to the same
// last output as all the prefix's addends do. Rounded outputs nearly always hide the difference.
template <class Op, class T, int levels>
__device__ bool total_serves_as_well(const Op &op, const prefix<T, levels> &before,
                                     const T &of_slice) {
  const auto last_output = [&](const auto &addends) {
    return bits_as<uint32_t>(op.sink.finish(total_with(op, addends, of_slice)));
  };
  return last_output(as_prefix(total_of(op, before))) == last_output(before);
}

// Calls use(prefix) with `before`, or with a single addend that serves as well.
template <class Op, class T, int levels, class Use>
__device__ void with_fewest_addends(const Op &op, const prefix<T, levels> &before,
                                    const T &of_slice, Use use) {
  if constexpr (Op::sink_type::rounds && levels > 1) {
    if (usually(total_serves_as_well(op, before, of_slice)))
      return use(as_prefix(total_of(op, before)));
  }
  use(before);
}

// What comes before a slice in its segment, either within its tile or in the earlier tiles.
template <class T, int levels>
struct preceding {
  prefix<T, levels> items;
  bool is_nothing;  // The slice begins its segment, as far as is known there.
};

template <class T, int levels>
__device__ preceding<T, levels> preceded_by(const prefix<T, levels> &items, bool is_nothing) {
  return {items, is_nothing};
}

// A slice's first items, which belong to the segment that is open at the tile's start.
struct continued_items {
  int begin, end;
};

// Writes a worker's outputs to shared memory. walk(scanner) puts the worker's items through the
// scanner, and look_back() gives what precedes the tile. Every thread calls. The first warp has no
// items.
//
// `of_slice` is the total of a slice that has no end, and otherwise the identity.
//
// Addends make a slice slow to scan. So where the outputs can hold unfinished values, the slice is
// scanned while the tile would be waiting for the earlier tiles, whose total is added afterwards.
template <class Op, class T, int levels, class Walk, class LookBack>
__device__ void scan_slice(const Op &op, const seed<T> &start, bool exclusive,
                           const preceding<T, levels> &in_tile, const T &of_slice,
                           continued_items continued, const staged<typename Op::output> &outputs,
                           Walk walk, LookBack look_back) {
  const bool continues = continued.begin < continued.end;
  if constexpr (Op::nests && is_same<T, typename Op::output>) {
    const auto first = as_prefix(chosen(continues, op.identity(), start.first_operand));
    auto scan =
        scanner_after(op, nest(op, first, in_tile.items), !continues && in_tile.is_nothing, start);
    scan.is_incomplete = continues;
    if (warp_index() > 0) walk(scan);
    const auto earlier = look_back();
    const auto before = nest(op, as_prefix(start.first_operand), earlier.items);
    outputs.for_each(continued.begin, continued.end, [&](const T &unfinished, int i) {
      outputs[i] = op.sink.finish(Op::add_prefix(op, before, unfinished));
    });
    if (exclusive & continues & earlier.is_nothing)
      outputs[continued.begin] = op.sink.finish(start.when_empty);
  } else {
    auto earlier = look_back();
    if (warp_index() == 0) return;
    GP_UNROLL
    for (T &addend : earlier.items.addend) addend = chosen(continues, addend, op.identity());
    const auto before =
        nest(op, nest(op, as_prefix(start.first_operand), earlier.items), in_tile.items);
    with_fewest_addends(op, before, of_slice, [&](const auto &addends) {
      auto scan =
          scanner_after(op, addends, continues ? earlier.is_nothing : in_tile.is_nothing, start);
      walk(scan);
    });
  }
}

// Outputs replace the staged items if they are of the same type, and otherwise go at `spare`.
template <class Sink, class Item, class Out = typename Sink::output>
__device__ staged<Out> stage_outputs(const Sink &sink, const gp_tiles &tiles, item_range range,
                                     const staged<Item> &items, char *spare) {
  if constexpr (is_same<Item, Out>) {
    return items;
  } else {
    return room_for<Out>(sink, spare, tiles, range);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SCANNER_CUH_
