// A block's share of a reduction whose operands stay in order, or whose items come from a functor.
// Each warp walks a portion of the items of its own, in *steps*. A step has a few *sweeps*, and in
// each sweep a lane folds a slice of neighbours.
#ifndef PRIMITIVES_FAMILIES_REDUCE_ORDERED_CUH_
#define PRIMITIVES_FAMILIES_REDUCE_ORDERED_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/reduce/args.h"

namespace gpuprims::internal {

// Lanes pair off, and each of a pair goes on with one half of the sweeps. Each lane thus ends with
// the total of one sweep over `sweeps` lanes, for one shuffle a sweep.
template <unsigned sweeps, class Op, class T>
__device__ T share_out_sweeps(const Op &op, const T *of_sweep) {
  if constexpr (sweeps == 1) {
    return *of_sweep;
  } else {
    const T earlier = share_out_sweeps<sweeps / 2>(op, of_sweep);
    const T later = share_out_sweeps<sweeps / 2>(op, of_sweep + sweeps / 2);
    const bool is_second = lane_index() & sweeps / 2;
    const T received = shuffle_across(chosen(is_second, earlier, later), sweeps / 2);
    return op.combine(chosen(is_second, received, earlier), chosen(is_second, later, received));
  }
}

// Adds a step to `total`, given each lane's slices. If the operator commutes, each lane has a share
// of the total, and otherwise only lane 0's counts.
template <class Op, class T, int sweeps>
__device__ void add_step(const Op &op, T (&of_sweep)[sweeps], T &total) {
  const auto combine = [&](const T &a, const T &b) { return op.combine(a, b); };
  if constexpr (Op::commutes) {
    total = combine(total, fold_tree(of_sweep, combine));
  } else {
    T of_step = share_out_sweeps<sweeps>(op, of_sweep);
    // The lanes that have one sweep join first, and then those that have the sweeps' totals.
    GP_UNROLL
    for (unsigned level = 0; level < 5; ++level) {
      const unsigned distance = unsigned{sweeps} << level;
      of_step =
          combine(of_step, shuffle_down(of_step, distance % kWarpSize + distance / kWarpSize));
    }
    total = combine(total, of_step);
  }
}

// Takes an array by whole packs, from `first` on, for as long as whole steps are left before `end`.
template <bool is_aligned, class Op, class T>
__device__ void fold_packs_in_order(const Op &op, uint64_t n, uint64_t &first, uint64_t end,
                                    T &total) {
  using item = typename Op::item;
  constexpr unsigned count = GP_ORDERED_LOADS(sizeof(T));
  constexpr unsigned slice = count / 2;
  constexpr unsigned width = pack<item>::count;
  constexpr unsigned step = kWarpSize * count * width;
  GP_NO_UNROLL
  for (; first + step <= end; first += step) {
    const uint64_t of_lane = first + lane_index() * slice * width;
    const auto for_each_load = [&](auto visit) {
      GP_UNROLL
      for (unsigned i = 0; i < count; ++i) {
        const uint64_t at = of_lane + (i / slice * slice * kWarpSize + i % slice) * width;
        const bool is_at_an_end = (i == 0 && at == 0) || (i == count - 1 && at + 2 * width > n);
        visit(i, at, is_at_an_end);
      }
    };
    pack_load<item, is_aligned> loads[count] = {};
    for_each_load([&](unsigned i, uint64_t at, bool is_at_an_end) {
      loads[i].start(op.source.array() + at, is_at_an_end);
    });
    end_batch_of_loads();
    T of_sweep[] = {op.identity(), op.identity()};
    for_each_load([&](unsigned i, uint64_t at, bool is_at_an_end) {
      // A pack at the array's end is read here, as finish() would take a register for each of its
      // bytes.
      pack<item> items = loads[i].finish(op.source.array() + at, false);
      if (!is_aligned && is_at_an_end) {
        GP_UNROLL
        for (unsigned k = 0; k < width; ++k) items.item[k] = op.source.array()[at + k];
      }
      of_sweep[i / slice] = Op::source_type::fold_pack(op, of_sweep[i / slice], items, {at, at});
    });
    add_step(op, of_sweep, total);
  }
}

// A step of any source's items. item_of(sweep, number in the slice, number in the step) is asked of
// each item that exists(number in the step).
template <unsigned slice, unsigned sweeps, class Op, class Exists, class ItemOf, class T>
__device__ void take_step(const Op &op, uint64_t first, Exists exists, ItemOf item_of, T &total) {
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
  add_step(op, of_sweep, total);
}

template <class Op>
constexpr gp_step kOrderedStep = gp_step_of_items(Op::sizes());

// Takes any source item by item, up to `end`, and reads each item once.
template <class Op, class T>
__device__ void fold_items_in_order(const Op &op, uint64_t first, uint64_t end, T &total) {
  using item = typename Op::item;
  constexpr unsigned slice = kOrderedStep<Op>.slice, sweeps = kOrderedStep<Op>.sweeps;
  constexpr unsigned step = kWarpSize * slice * sweeps;
  const auto all = [](unsigned) { return true; };
  const auto read = [&](unsigned, unsigned, unsigned at) {
    return item_at(op.source, cursor_of(op.source, first + at));
  };
  if constexpr (!Op::source_type::is_array && sizeof(T) <= GP_REDUCE_NARROW_VALUE_BYTES) {
    constexpr unsigned long_sweeps = sweeps * GP_STEPS_IN_A_LONG_STEP;
    constexpr unsigned long_step = step * GP_STEPS_IN_A_LONG_STEP;
    GP_NO_UNROLL
    for (; first + long_step <= end; first += long_step) {
      // A slice's loads share cache lines. If ptxas mixed all the step's loads, the L1 could lose
      // a line between two of them.
      const auto read_by_halves = [&](unsigned sweep, unsigned i, unsigned at) {
        if (i == 0 && sweep == long_sweeps / 2) end_batch_of_loads();
        return read(sweep, i, at);
      };
      take_step<slice, long_sweeps>(op, first, all, read_by_halves, total);
    }
  } else if constexpr (Op::source_type::is_array && !pack<item>::is_vector &&
                       slice * sizeof(item) % sizeof(uint4) == 0) {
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
      end_batch_of_loads();
      take_step<slice, sweeps>(
          op, first, all,
          [&](unsigned sweep, unsigned i, unsigned) {
            return bits_as<slice_items>(loaded[sweep]).at[i];
          },
          total);
    }
  }
  // Whole steps have no branches, which could make one load wait for the last.
  GP_NO_UNROLL
  for (; first + step <= end; first += step) take_step<slice, sweeps>(op, first, all, read, total);
  const unsigned left = end - first;
  if (left > 0)
    take_step<slice, sweeps>(op, first, [=](unsigned at) { return at < left; }, read, total);
}

__device__ inline uint64_t portion_of(const gp_reduce_args &args) {
  return uint64_t{args.portion_units} << args.unit_shift;
}

// Returns a value for every thread, of which only lane 0's counts unless the operator commutes.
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
  return total;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_REDUCE_ORDERED_CUH_
