// A barrier and an all-reduce for a grid whose blocks are all resident.
#ifndef PRIMITIVES_DEVICE_GRID_CUH_
#define PRIMITIVES_DEVICE_GRID_CUH_

#include <stddef.h>

#include "primitives/device/arguments.h"
#include "primitives/device/block.cuh"

namespace gpuprims::internal {

// Scratch holds the counter, then two banks of partials.
inline size_t resident_grid_scratch_bytes(unsigned blocks) {
  return sizeof(gp_scratch) + size_t{2} * blocks * GP_MAX_STATE_BYTES;
}

// Thread 0 waits until every block has been here `meetings` times. The counter only ever rises, so
// a block that runs ahead into the next meeting cannot make a slow one miss this one.
__device__ inline void meet(gp_scratch *scratch, uint32_t meetings) {
  // Each release pairs with every block's acquire. A __syncthreads() on either side extends both to
  // the whole block.
  add_release(&scratch->scheme_counter, 1);
  while (static_cast<int32_t>(load_acquire(&scratch->scheme_counter) - meetings * gridDim.x) < 0)
    keep_waiting();
}

template <class T>
struct grid_result {
  T value;
};

template <class Op, class T = typename Op::value>
__device__ T meet_and_reduce(gp_scratch *scratch, uint32_t meetings, const Op &op, T value) {
  static_assert(sizeof(T) <= GP_MAX_STATE_BYTES, "a value has up to 64 bytes");
  // Banks alternate: nobody can reach the meeting after next until all have read this bank.
  auto *bank = reinterpret_cast<T *>(reinterpret_cast<char *>(scratch + 1) +
                                     size_t{meetings % 2} * gridDim.x * GP_MAX_STATE_BYTES);
  T &result = block_shared<grid_result<T>>().value;
  value = block_reduce(op, value);
  if (warp_index() == 0) {
    if (threadIdx.x == 0) {
      bank[blockIdx.x] = value;
      meet(scratch, meetings);
    }
    __syncwarp();
    constexpr unsigned in_flight = sizeof(T) <= 8 ? 5 : 2;  // 5 covers a block on each SM
    // Each lane folds a share of neighbouring blocks, so that the blocks stay in order.
    const unsigned share = (gridDim.x + kWarpSize - 1) / kWarpSize;
    const unsigned end = smaller((lane_index() + 1) * share, gridDim.x);
    value = op.identity();
    GP_NO_UNROLL
    for (unsigned first = lane_index() * share; first < end; first += in_flight) {
      T partials[in_flight];
      GP_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) partials[i] = bank[smaller(first + i, end - 1)];
      GP_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) {
        if (first + i < end) value = op.combine(value, partials[i]);
      }
    }
    value = warp_reduce(op, value);
    if (threadIdx.x == 0) result = value;
  }
  __syncthreads();
  return result;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_GRID_CUH_
