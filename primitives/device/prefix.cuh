// A prefix is the total of the items that come before a thread's own, in a scan.
//
// Float addition rounds, so two outputs that grouped their items differently could be out of order:
// a running sum could fall at a positive item, or move at a zero. An operator that *nests* rules
// that out. Its items form one fixed tree of groups: a thread's slice, some lanes, a warp, a tile,
// some tiles. A group adds its members' totals one after another, and its prefix is kept as a list
// of addends, one for each level of the tree. An output adds them to its slice's total so far, from
// the innermost level outwards, and never adds them to each other:
//
//   output = tiles + (warps + (lanes + slice))
//
// A group's last output is then, to the bit, what the next group starts from. Rounding keeps order,
// so no output is below the one before it unless its item is negative, and a zero changes nothing.
//
// Any other operator has one addend, into which the levels are combined as they are found.
#ifndef PRIMITIVES_DEVICE_PREFIX_CUH_
#define PRIMITIVES_DEVICE_PREFIX_CUH_

#include "primitives/device/block.cuh"

namespace gpuprims::internal {

template <class T, int levels = 1>
struct prefix {
  T addend[levels];  // the innermost comes first
};

template <class T>
__device__ prefix<T> as_prefix(const T &total) {
  return {{total}};
}

template <int levels, class Op, class T = typename Op::value>
__device__ prefix<T, levels> no_prefix(const Op &op) {
  prefix<T, levels> empty;
  GP_UNROLL
  for (T &addend : empty.addend) addend = op.identity();
  return empty;
}

// The prefix whose items are those of `outer` and then those of `inner`.
template <class Op, class T, int outer_levels, int inner_levels>
__device__ auto nest(const Op &op, const prefix<T, outer_levels> &outer,
                     const prefix<T, inner_levels> &inner) {
  if constexpr (Op::nests) {
    prefix<T, inner_levels + outer_levels> both;
    GP_UNROLL
    for (int i = 0; i < inner_levels; ++i) both.addend[i] = inner.addend[i];
    GP_UNROLL
    for (int i = 0; i < outer_levels; ++i) both.addend[inner_levels + i] = outer.addend[i];
    return both;
  } else {
    return as_prefix(op.combine(outer.addend[0], inner.addend[0]));
  }
}

// The total of a prefix's items, and then of the items that `later` is the total of.
template <class Op, class T, int levels>
__device__ T total_with(const Op &op, const prefix<T, levels> &before, T later) {
  GP_UNROLL
  for (const T &addend : before.addend) later = op.combine(addend, later);
  return later;
}

template <class Op, class T, int levels>
__device__ T total_of(const Op &op, const prefix<T, levels> &before) {
  T total = before.addend[0];
  GP_UNROLL
  for (int i = 1; i < levels; ++i) total = op.combine(before.addend[i], total);
  return total;
}

template <class T, int levels>
struct scanned {
  prefix<T, levels> before;  // is the prefix of the earlier threads
  T total;
};

// Scans each group of `count` lanes that lie `step` apart, by adding them one after another. Both
// numbers are powers of two, and `count` is no more than `most`.
template <unsigned most, class Op, class T>
__device__ block_prefix<T> scan_lanes_serially(const Op &op, const T &value, unsigned step,
                                               unsigned count) {
  const unsigned own = lane_index() & (count - 1) * step;
  const unsigned first = lane_index() - own;
  block_prefix<T> group = {op.identity(), shuffle_from(value, first)};
  GP_UNROLL
  for (unsigned i = 1; i < most; ++i) {
    if (i == count) break;
    if (i * step == own) group.before = group.total;
    group.total = op.combine(group.total, shuffle_from(value, first + i * step));
  }
  return group;
}

// Scans up to a warp's lanes, as groups of four and then eight of those groups. One level would
// take three times the shuffles, and five levels of two would give each output three more addends.
template <class Op, class T>
__device__ scanned<T, 2> scan_lanes_nested(const Op &op, const T &value, unsigned step,
                                           unsigned count) {
  const unsigned in_group = smaller(count, 4U);
  const auto lanes = scan_lanes_serially<4>(op, value, step, in_group);
  const auto groups = scan_lanes_serially<8>(op, lanes.total, 4 * step, larger(count / 4, 1U));
  return {{{lanes.before, groups.before}}, groups.total};
}

// Returns the total of the first `count` lanes, added one after another. The other lanes must hold
// the identity.
template <class Op, class T>
__device__ T warp_reduce_serially(const Op &op, const T &value, unsigned count) {
  constexpr unsigned batch = 8;  // shuffles in flight
  T total = op.identity();
  GP_NO_UNROLL
  for (unsigned first = 0; first < count; first += batch) {
    GP_UNROLL
    for (unsigned i = 0; i < batch; ++i) total = op.combine(total, shuffle_from(value, first + i));
  }
  return total;
}

// Does what block_scan() does, but gives a prefix as its `before`.
template <unsigned threads, class Op, class T = typename Op::value>
__device__ auto block_prefixes(const Op &op, const T &value) {
  if constexpr (Op::nests) {
    const auto lanes = scan_lanes_nested(op, value, 1, kWarpSize);
    const auto warps = scan_warps<threads>(op, lanes.total);
    return scanned<T, 3>{nest(op, as_prefix(warps.before), lanes.before), warps.total};
  } else {
    const auto threads_scan = block_scan<threads>(op, value);
    return scanned<T, 1>{as_prefix(threads_scan.before), threads_scan.total};
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_PREFIX_CUH_
