// A block's share of a reduction. Each function returns a value for every thread, and
// block_reduce() joins those values.
#ifndef PRIMITIVES_FAMILIES_REDUCE_PARTS_CUH_
#define PRIMITIVES_FAMILIES_REDUCE_PARTS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/reduce/args.h"

namespace gpuprims::internal {

template <class Source>
__device__ auto streamed_by(const Source &source) {
  if constexpr (Source::is_paired) {
    return two_arrays<typename Source::item>{source.array(), source.other().array()};
  } else {
    return one_array<typename Source::item>{source.array()};
  }
}

// Folds an array whose items may be combined in any order. The parts interleave.
template <bool is_aligned, class Op, class Index>
__device__ typename Op::value fold_stream(const Op &op, Index n, unsigned part, unsigned parts) {
  auto total = op.identity();
  stream_part<is_aligned>(
      streamed_by(op.source), n, part, parts,
      [&](const auto &items, uint64_t i) {
        total = Op::source_type::fold_pack(op, total, items, {i, i});
      },
      [&](const auto &one, uint64_t i) { total = op.combine(total, op.source.map(one, {i, i})); });
  return total;
}

template <class Op, class Index>
__device__ typename Op::value fold_aligned(const Op &op, Index n, unsigned part, unsigned parts) {
  return fold_quickly(op,
                      [&](const Op &known) { return fold_stream<true>(known, n, part, parts); });
}

// The next two functions add a warp's items from `first` on to `total`, which counts in lane 0, and
// keep the items in order. In each sweep of a step a lane folds a slice of neighbours, and the warp
// joins the slices.

// Takes an array by whole packs, for as long as whole steps are left before `end`.
template <bool is_aligned, class Op, class T>
__device__ void fold_packs_in_order(const Op &op, uint64_t n, uint64_t &first, uint64_t end,
                                    T &total) {
  using item = typename Op::item;
  constexpr unsigned slice = GP_ORDERED_PACKS;
  constexpr unsigned width = pack<item>::count;
  constexpr unsigned step = kWarpSize * GP_STREAM_LOADS * width;
  GP_NO_UNROLL
  for (; first + step <= end; first += step) {
    const uint64_t of_lane = first + lane_index() * slice * width;
    const auto for_each_load = [&](auto visit) {
      GP_UNROLL
      for (unsigned i = 0; i < GP_STREAM_LOADS; ++i) {
        const uint64_t at = of_lane + (i / slice * slice * kWarpSize + i % slice) * width;
        const bool is_at_an_end =
            (i == 0 && at == 0) || (i == GP_STREAM_LOADS - 1 && at + 2 * width > n);
        visit(i, at, is_at_an_end);
      }
    };
    pack_load<item, is_aligned> loads[GP_STREAM_LOADS] = {};
    for_each_load([&](unsigned i, uint64_t at, bool is_at_an_end) {
      loads[i].start(op.source.array() + at, is_at_an_end);
    });
    end_batch_of_loads();
    T of_slice = op.identity();
    for_each_load([&](unsigned i, uint64_t at, bool is_at_an_end) {
      // A pack at the array's end is read here, as finish() would take a register for each of its
      // bytes.
      pack<item> items = loads[i].finish(op.source.array() + at, false);
      if (!is_aligned && is_at_an_end) {
        GP_UNROLL
        for (unsigned k = 0; k < width; ++k) items.item[k] = op.source.array()[at + k];
      }
      of_slice = Op::source_type::fold_pack(op, of_slice, items, {at, at});
      if (i % slice < slice - 1) return;
      total = op.combine(total, warp_reduce(op, of_slice));
      of_slice = op.identity();
    });
  }
}

// Takes any source item by item, up to `end`, and reads each item once.
template <class Op, class T>
__device__ void fold_items_in_order(const Op &op, uint64_t first, uint64_t end, T &total) {
  using item = typename Op::item;
  // Items that fill no pack, such as three floats, still fill whole vectors four at a time.
  constexpr bool has_vectors = Op::source_type::is_array && !pack<item>::is_vector &&
                               sizeof(item) % 4 == 0 && sizeof(item) <= 24;
  constexpr unsigned slice = has_vectors ? 4 : GP_ORDERED_SLICE(sizeof(T));
  constexpr unsigned step = GP_ORDERED_STEP;
  constexpr unsigned sweeps = step / (kWarpSize * slice);
  const auto take_step = [&](auto exists, auto item_of) {
    T of_sweep[sweeps];
    GP_UNROLL
    for (unsigned sweep = 0; sweep < sweeps; ++sweep) {
      GP_UNROLL
      for (unsigned i = 0; i < slice; ++i) {
        const unsigned at = (sweep * kWarpSize + lane_index()) * slice + i;
        const T next = exists(at) ? op.source.map(item_of(sweep, i, at), {first + at, first + at})
                                  : op.identity();
        of_sweep[sweep] = i == 0 ? next : op.combine(of_sweep[sweep], next);
      }
    }
    GP_UNROLL
    for (const T &of_slice : of_sweep) total = op.combine(total, warp_reduce(op, of_slice));
  };
  const auto all = [](unsigned) { return true; };
  const auto read = [&](unsigned, unsigned, unsigned at) {
    return item_at(op.source, cursor_of(op.source, first + at));
  };
  if constexpr (has_vectors) {
    constexpr unsigned vectors = slice * sizeof(item) / sizeof(uint4);
    struct slice_items {
      item at[slice];
    };
    const bool is_aligned = misalignment(op.source.array()) == 0;
    GP_NO_UNROLL
    for (; is_aligned && first + step <= end; first += step) {
      const auto *from = reinterpret_cast<const uint4 *>(op.source.array() + first);
      uint4 loaded[sweeps][vectors];
      GP_UNROLL
      for (unsigned i = 0; i < sweeps * vectors; ++i) {
        loaded[i / vectors][i % vectors] =
            load_cached(from + (i / vectors * kWarpSize + lane_index()) * vectors + i % vectors);
      }
      take_step(all, [&](unsigned sweep, unsigned i, unsigned) {
        return bits_as<slice_items>(loaded[sweep]).at[i];
      });
    }
  }
  // Whole steps have no branches, which could make one load wait for the last.
  GP_NO_UNROLL
  for (; first + step <= end; first += step) take_step(all, read);
  const unsigned left = end - first;
  if (left > 0) take_step([=](unsigned at) { return at < left; }, read);
}

__device__ inline uint64_t portion_of(const gp_reduce_args &args) {
  return uint64_t{args.portion_units} << args.unit_shift;
}

// Folds operands that must stay in order. Each warp walks a portion of the items of its own.
template <class Op, class T = typename Op::value>
__device__ T fold_in_order(const gp_reduce_args &args, const Op &op, unsigned part) {
  const uint64_t warp = uint64_t{part} * (blockDim.x / kWarpSize) + warp_index();
  uint64_t first = smaller(warp * portion_of(args), args.n);
  const uint64_t end = smaller(first + portion_of(args), args.n);
  T total = op.identity();
  if constexpr (Op::source_type::is_array && pack<typename Op::item>::is_vector) {
    if (usually(misalignment(op.source.array()) == 0)) {
      fold_packs_in_order<true>(op, args.n, first, end, total);
    } else {
      fold_packs_in_order<false>(op, args.n, first, end, total);
    }
  }
  fold_items_in_order(op, first, end, total);
  return lane_index() == 0 ? total : op.identity();
}

template <class Op>
constexpr bool kStreams = Op::commutes && Op::source_type::is_array;

template <bool is_plain, class Op>
__device__ typename Op::value fold_part(const gp_reduce_args &args, const Op &op, unsigned part) {
  if constexpr (kStreams<Op>) {
    const auto n = static_cast<either<is_plain, uint32_t, uint64_t>>(args.n);
    if (!usually(streamed_by(op.source).is_aligned()))
      return fold_stream<false>(op, n, part, args.grid.parts);
    return fold_aligned(op, n, part, args.grid.parts);
  } else {
    return fold_in_order(args, op, part);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_REDUCE_PARTS_CUH_
