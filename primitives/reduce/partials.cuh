// Folding the partials that blocks have posted.
#ifndef PRIMITIVES_REDUCE_PARTIALS_CUH_
#define PRIMITIVES_REDUCE_PARTIALS_CUH_

#include "primitives/device/slot.cuh"
#include "primitives/reduce/layout.h"

namespace gpuprims::internal {

// One warp waits for the partials, clears their slots, and leaves the total in lane 0.
template <class Op, class T = typename Op::value>
__device__ T collect_partials(const Op &op, slot<T> *partials, unsigned count) {
  // A lane polls a batch at once, to pay one trip to L2 for all of it.
  constexpr int batch = GP_COLLECT_BATCH(sizeof(T));
  // Lanes take turns, which reads whole lines, or else a share each, which keeps the order.
  constexpr int stride = Op::commutes ? kWarpSize : 1;
  const unsigned share = (count + kWarpSize - 1) / kWarpSize;
  const unsigned begin = Op::commutes ? lane_index() : lane_index() * share;
  const unsigned end = Op::commutes ? count : smaller(begin + share, count);
  T total = op.identity();
  GP_NO_UNROLL
  for (unsigned done = 0; done < share; done += batch) {
    slot<T> *own = partials + begin + done * stride;
    const auto left = static_cast<int>(end - begin - done * stride);
    total = op.combine(total, wait_for_slots<batch, stride>(op, own, left, kFirstTag));
    GP_UNROLL
    for (int i = 0; i < batch * stride; i += stride) {
      if (i < left) own[i].clear();
    }
  }
  return warp_reduce(op, total);
}

// Parts too many for one warp to fold at the end form groups. The block that is last to start a
// part of one folds it, and so waits only for blocks that are running or done.
template <class T>
struct group_of_parts {
  slot<T> *total, *partials;
  uint32_t *started;
  unsigned size;

  // Scratch has a slot for each group, then one for each part, then one to hold each count.
  __device__ group_of_parts(const gp_reduce_args &args, unsigned group)
      : total(slots_in<T>(args.grid.scratch) + group),
        partials(slots_in<T>(args.grid.scratch) + args.groups + group * GP_REDUCE_GROUP),
        started(reinterpret_cast<uint32_t *>(total + args.groups + args.grid.parts)),
        size(smaller<unsigned>(args.grid.parts - group * GP_REDUCE_GROUP, GP_REDUCE_GROUP)) {}

  // Thread 0 calls. Relaxed, as it orders nothing; it wraps to zero for the next call.
  __device__ uint32_t count_start() const { return atomicInc(started, size - 1); }

  // The first warp calls, after posting. What counts is thread 0's `earlier_starts`.
  template <class Op>
  __device__ void fold_if_last(const Op &op, uint32_t earlier_starts) const {
    if (__shfl_sync(kAllLanes, earlier_starts, 0) != size - 1) return;
    const T of_group = collect_partials(op, partials, size);
    if (threadIdx.x == 0) total->post(of_group);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_REDUCE_PARTIALS_CUH_
