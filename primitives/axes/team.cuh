// The threads that share a line. A thread's index is, from its lowest bits up, its column, its lane
// in the team, and its slab. Every thread of the block calls, and operands stay in lane order.
#ifndef PRIMITIVES_AXES_TEAM_CUH_
#define PRIMITIVES_AXES_TEAM_CUH_

#include "primitives/axes/arguments.h"
#include "primitives/device/block.cuh"

namespace gpuprims::internal {

template <class T>
struct thread_values {
  T of_thread[GP_AXES_THREADS];
};

struct team {
  unsigned across_bits, lane_bits;

  __device__ unsigned columns() const { return 1U << across_bits; }
  __device__ unsigned span() const { return columns() << lane_bits; }  // the threads of a slab
  __device__ unsigned slabs() const { return GP_AXES_THREADS >> across_bits >> lane_bits; }

  __device__ unsigned column() const { return threadIdx.x & (columns() - 1); }
  __device__ unsigned lane() const { return (threadIdx.x & (span() - 1)) >> across_bits; }
  __device__ unsigned slab() const { return threadIdx.x >> across_bits >> lane_bits; }

  // The threads from one of a team's warps to the next.
  __device__ unsigned warp_step() const { return larger(columns(), kWarpSize); }

  template <class T>
  static __device__ const T *share(const T &value) {
    T *all = block_shared<thread_values<T>>().of_thread;
    __syncthreads();  // the last ones have been read
    all[threadIdx.x] = value;
    __syncthreads();
    return all;
  }

  template <class Op, class T>
  __device__ T reduce_in_warps(const Op &op, T value) const {
    GP_NO_UNROLL
    for (unsigned distance = columns(); distance < smaller(span(), kWarpSize); distance *= 2)
      value = op.combine(value, shuffle_down(value, distance));
    return value;
  }

  // Each thread that `gathers` adds those that have its place in the team's later warps.
  template <class Op, class T>
  __device__ T reduce_across_warps(const Op &op, T value, bool gathers) const {
    if (span() <= kWarpSize) return value;
    const T *later = share(value) + threadIdx.x;
    GP_NO_UNROLL
    for (unsigned step = warp_step(); gathers && step < span(); step += warp_step())
      value = op.combine(value, later[step]);
    return value;
  }

  // The result is in lane 0.
  template <class Op, class T>
  __device__ T reduce(const Op &op, T value) const {
    if (lane_bits == 0) return value;
    if constexpr (is_bulky<T>) {  // out of order, so that only one warp shuffles
      const bool is_first = (threadIdx.x & (span() - 1)) < warp_step();
      value = reduce_across_warps(op, value, is_first);
      return is_first ? reduce_in_warps(op, value) : value;
    } else {
      return reduce_across_warps(op, reduce_in_warps(op, value), lane() == 0);
    }
  }

  // The total counts only where the team has one lane, or more than one warp.
  template <class Op, class T>
  __device__ block_prefix<T> scan(const Op &op, T value) const {
    block_prefix<T> prefix = {op.identity(), value};
    if (lane_bits == 0) return prefix;
    if (columns() < kWarpSize) {
      const unsigned in_warp = lane_index() & (span() - 1);
      GP_NO_UNROLL
      for (unsigned distance = columns(); distance < smaller(span(), kWarpSize); distance *= 2) {
        const T earlier = shuffle_up(value, distance);
        if (in_warp >= distance) value = op.combine(earlier, value);
      }
      const T earlier = shuffle_up(value, columns());
      if (in_warp >= columns()) prefix.before = earlier;
    }
    if (span() <= kWarpSize) return prefix;

    const T *last_lanes = share(value) + slab() * span() + warp_step() - columns() + column();
    const unsigned own_step = threadIdx.x & (span() - warp_step());
    prefix.total = last_lanes[0];
    GP_NO_UNROLL
    for (unsigned step = warp_step(); step < span(); step += warp_step()) {
      if (step == own_step) prefix.before = op.combine(prefix.total, prefix.before);
      prefix.total = op.combine(prefix.total, last_lanes[step]);
    }
    return prefix;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_TEAM_CUH_
