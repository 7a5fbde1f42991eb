// Combining values across a block of whole warps. Every thread calls, and operands stay in order.
#ifndef PRIMITIVES_DEVICE_BLOCK_CUH_
#define PRIMITIVES_DEVICE_BLOCK_CUH_

#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

template <class T>
struct alignas(alignof(T) > 16 ? alignof(T) : 16) warp_totals {
  T of_warp[kWarpSize];
};

// Reduces one value for each warp, which is the one in the warp's first lane. The result is in
// thread 0. A __syncthreads() must separate two calls.
template <class Op>
__device__ typename Op::value reduce_warps(const Op &op, const typename Op::value &value) {
  auto &totals = block_shared<warp_totals<typename Op::value>>();
  if (lane_index() == 0) totals.of_warp[warp_index()] = value;
  __syncthreads();
  if (warp_index() != 0) return value;
  const unsigned warps = blockDim.x / kWarpSize;
  if (sizeof(value) <= 8 && warps == 8) {  // Short calls get the same result sooner.
    typename Op::value all[8];
    GP_UNROLL
    for (int i = 0; i < 8; ++i) all[i] = totals.of_warp[i];
    return fold_tree(all, [&](auto a, auto b) { return op.combine(a, b); });
  }
  return warp_reduce(op, lane_index() < warps ? totals.of_warp[lane_index()] : op.identity());
}

// Likewise reduces one value for each thread.
template <class Op>
__device__ typename Op::value block_reduce(const Op &op, const typename Op::value &value) {
  return reduce_warps(op, warp_reduce(op, value));
}

template <class T>
struct block_prefix {
  T before;  // is the total of the earlier threads
  T total;
};

// Scans one value for each warp. Every warp holds warp w's value in lane w. A scan across lanes
// takes fewer combinations than a serial one, but each waits for a shuffle.
template <unsigned warps, class Op, class T>
__device__ block_prefix<T> scan_warps_by_lanes(const Op &op, const T &of_warp) {
  const T through = warp_scan<warps>(op, of_warp);
  const T before = shuffle_from(through, (warp_index() - 1) % warps);
  return {chosen(warp_index() == 0, op.identity(), before), shuffle_from(through, warps - 1)};
}

// Scans one value for each warp, which is the one in the warp's last lane. A __syncthreads() must
// separate two calls.
template <unsigned threads, class Op, class T = typename Op::value>
__device__ block_prefix<T> scan_warps(const Op &op, const T &of_warp) {
  auto &totals = block_shared<warp_totals<T>>();
  if (lane_index() == kWarpSize - 1) totals.of_warp[warp_index()] = of_warp;
  __syncthreads();
  constexpr unsigned warps = threads / kWarpSize;
  if constexpr (is_scaled<T>)
    return scan_warps_by_lanes<warps>(op, totals.of_warp[lane_index() % warps]);
  block_prefix<T> prefix = {op.identity(), totals.of_warp[0]};
  GP_UNROLL
  for (unsigned warp = 1; warp < warps; ++warp) {
    if (warp == warp_index()) prefix.before = prefix.total;
    prefix.total = op.combine(prefix.total, totals.of_warp[warp]);
  }
  return prefix;
}

// Scans one value for each thread. A __syncthreads() must separate two calls.
template <unsigned threads, class Op, class T = typename Op::value>
__device__ block_prefix<T> block_scan(const Op &op, T value) {
  value = warp_scan(op, value);
  const T in_warp = shuffle_up(value, 1);
  block_prefix<T> prefix = scan_warps<threads>(op, value);
  if (lane_index() > 0) prefix.before = op.combine(prefix.before, in_warp);
  return prefix;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_BLOCK_CUH_
