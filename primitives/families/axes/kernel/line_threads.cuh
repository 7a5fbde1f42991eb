// The threads that share a line, each of which is a *member*. A thread's index is, from its lowest
// bits up, its column, its member number and its plane. Its column and its plane together number
// its line. Every thread of the block calls, and operands stay in the members' order.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_THREADS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_THREADS_CUH_

#include "primitives/device/prefix.cuh"
#include "primitives/families/axes/args.h"

namespace gpuprims::internal {

// Combining such values costs more than a barrier does.
template <class T>
constexpr bool is_costly = is_scaled<T> || is_bulky<T>;

template <class T>
struct thread_values {
  T of_thread[GP_AXES_THREADS];
};

struct line_threads {
  unsigned across_bits, member_bits;

  __device__ unsigned columns() const { return 1U << across_bits; }
  __device__ unsigned span() const { return columns() << member_bits; }  // the threads of a plane
  __device__ unsigned lines() const { return GP_AXES_THREADS >> member_bits; }

  __device__ unsigned column() const { return threadIdx.x & (columns() - 1); }
  __device__ unsigned member() const { return (threadIdx.x & (span() - 1)) >> across_bits; }
  __device__ unsigned plane() const { return threadIdx.x >> across_bits >> member_bits; }
  __device__ unsigned line() const { return plane() << across_bits | column(); }

  // The threads from one of a line's warps to the next.
  __device__ unsigned warp_step() const { return larger(columns(), kWarpSize); }

  template <class T>
  static __device__ T *share(const T &value) {
    T *all = block_shared<thread_values<T>>().of_thread;
    __syncthreads();  // The previous values have been read.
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

  // Each thread that `gathers` adds the values of the threads that have its place in the line's
  // later warps.
  template <class Op, class T>
  __device__ T reduce_across_warps(const Op &op, T value, bool gathers) const {
    if (span() <= kWarpSize) return value;
    const T *later = share(value) + threadIdx.x;
    GP_NO_UNROLL
    for (unsigned step = warp_step(); gathers && step < span(); step += warp_step())
      value = op.combine(value, later[step]);
    return value;
  }

  // The result is in member 0.
  template <class Op, class T>
  __device__ T reduce(const Op &op, T value) const {
    if (member_bits == 0) return value;
    if constexpr (is_bulky<T>) {  // Combining out of order lets only one warp shuffle.
      const bool is_first = (threadIdx.x & (span() - 1)) < warp_step();
      value = reduce_across_warps(op, value, is_first);
      return is_first ? reduce_in_warps(op, value) : value;
    } else {
      return reduce_across_warps(op, reduce_in_warps(op, value), member() == 0);
    }
  }

  // Scans one value for each of the line's warps, which is the one in the warp's last member.
  template <class Op, class T>
  __device__ block_prefix<T> scan_across_warps(const Op &op, const T &of_warp) const {
    if (member_bits == 0 || span() <= kWarpSize) return {op.identity(), of_warp};
    T *last_members = share(of_warp) + plane() * span() + warp_step() - columns() + column();
    const unsigned own_step = threadIdx.x & (span() - warp_step());
    if constexpr (is_costly<T>) {
      constexpr unsigned warps = GP_AXES_THREADS / kWarpSize;
      if (span() == GP_AXES_THREADS && columns() == 1)
        return scan_warps_by_lanes<warps>(op, last_members[lane_index() % warps * kWarpSize]);
      // One more barrier costs less than having every warp do this scan.
      if (member() == 0) {
        T total = last_members[0];
        GP_NO_UNROLL
        for (unsigned step = warp_step(); step < span(); step += warp_step())
          last_members[step] = total = op.combine(total, last_members[step]);
      }
      __syncthreads();
      return {own_step > 0 ? T(last_members[own_step - warp_step()]) : op.identity(),
              last_members[span() - warp_step()]};
    }
    block_prefix<T> warps = {op.identity(), last_members[0]};
    GP_NO_UNROLL
    for (unsigned step = warp_step(); step < span(); step += warp_step()) {
      if (step == own_step) warps.before = warps.total;
      warps.total = op.combine(warps.total, last_members[step]);
    }
    return warps;
  }

  // The total counts only where a line has one thread, or more than one warp.
  template <class Op, class T>
  __device__ block_prefix<T> scan(const Op &op, T value) const {
    T before = op.identity();
    if (member_bits == 0) return {before, value};
    if (columns() < kWarpSize) {
      const unsigned in_warp = lane_index() & (span() - 1);
      GP_NO_UNROLL
      for (unsigned distance = columns(); distance < smaller(span(), kWarpSize); distance *= 2) {
        const T earlier = shuffle_up(value, distance);
        if (in_warp >= distance) value = op.combine(earlier, value);
      }
      const T earlier = shuffle_up(value, columns());
      if (in_warp >= columns()) before = earlier;
    }
    if (span() <= kWarpSize) return {before, value};
    const auto warps = scan_across_warps(op, value);
    if (is_costly<T> && columns() >= kWarpSize) return warps;
    return {op.combine(warps.before, before), warps.total};
  }

  // Scans a line's members for an operator that nests.
  template <class Op, class T>
  __device__ scanned<T, 3> scan_nested(const Op &op, const T &value) const {
    scanned<T, 2> lanes = {no_prefix<2>(op), value};
    const unsigned in_warp = smaller(span(), kWarpSize) >> across_bits;
    if (in_warp > 1) lanes = scan_lanes_nested(op, value, anew(columns()), in_warp);
    const auto warps = scan_across_warps(op, lanes.total);
    return {nest(op, as_prefix(warps.before), lanes.before), warps.total};
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_LINE_THREADS_CUH_
