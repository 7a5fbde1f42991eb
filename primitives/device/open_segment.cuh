// An operator that forgets everything before a segment's end.
#ifndef PRIMITIVES_DEVICE_OPEN_SEGMENT_CUH_
#define PRIMITIVES_DEVICE_OPEN_SEGMENT_CUH_

#include "primitives/device/prefix.cuh"

namespace gpuprims::internal {

// The least that can be kept of the ends among some items: whether there are any. All bits zero
// stand for no items.
struct any_end {
  uint32_t is_there;

  __device__ bool exist() const { return is_there; }
  __device__ any_end then(any_end later) const { return {is_there | later.is_there}; }
};

template <class T, class Ends = any_end>
struct open_segment {
  T total;  // of the items since the last end
  Ends ends;
};

template <class T, class Ends>
inline constexpr bool is_bulky<open_segment<T, Ends>> = is_bulky<T>;
template <class T, class Ends>
inline constexpr bool is_scaled<open_segment<T, Ends>> = is_scaled<T>;

// Combining open segments is associative, and not commutative.
template <class Op, class Ends = any_end>
struct open_segment_op {
  using value = open_segment<typename Op::value, Ends>;
  static constexpr bool nests = Op::nests;

  const Op &op;

  __device__ value identity() const { return {op.identity(), {}}; }

  __device__ value combine(const value &a, const value &b) const {
    return {b.ends.exist() ? b.total : op.combine(a.total, b.total), a.ends.then(b.ends)};
  }
};

// Only the lanes from the last end on count, so no addition need ask about ends. The result is in
// lane 0.
template <class Op, class Ends, class T>
__device__ open_segment<T, Ends> warp_reduce_serially(const open_segment_op<Op, Ends> &open_op,
                                                      const open_segment<T, Ends> &value,
                                                      unsigned count) {
  const bool is_forgotten = __ballot_sync(kAllLanes, value.ends.exist()) >> lane_index() > 1;
  Ends ends = value.ends;
  GP_UNROLL
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2)
    ends = ends.then(shuffle_down(ends, distance));
  return {warp_reduce_serially(open_op.op, chosen(is_forgotten, open_op.op.identity(), value.total),
                               count),
          ends};
}

// The prefix of only those items that follow the last end.
template <class Op, class T, class Ends, int levels>
__device__ prefix<T, levels> since_last_end(const Op &op,
                                            const prefix<open_segment<T, Ends>, levels> &before) {
  prefix<T, levels> open;
  bool has_ended = false;
  GP_UNROLL
  for (int i = 0; i < levels; ++i) {
    open.addend[i] = chosen(has_ended, op.identity(), before.addend[i].total);
    has_ended |= before.addend[i].ends.exist();
  }
  return open;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_OPEN_SEGMENT_CUH_
