// Folding the partials that blocks have posted.
#ifndef PRIMITIVES_FAMILIES_REDUCE_PARTIALS_CUH_
#define PRIMITIVES_FAMILIES_REDUCE_PARTIALS_CUH_

#include "primitives/device/slot.cuh"
#include "primitives/families/reduce/args.h"

namespace gpuprims::internal {

// Scratch has a slot for each group, one for each part, and one for each group to count its blocks'
// starts in. Wide slots lie word by word, so that a warp that polls them reads whole sectors.
template <class T>
struct partial_slots {
  static constexpr bool are_spread = sizeof(T) >= GP_REDUCE_SPREAD_VALUE_BYTES;
  static constexpr int step = are_spread ? 1 : slot<T>::count;
  uint64_t *first;
  uint32_t all;

  static __device__ partial_slots of(const gp_reduce_args &args) {
    return {slots_in<tagged<T>>(args.grid.scratch)->word, args.grid.parts + 2 * args.groups};
  }

  __device__ partial_slots operator+(uint64_t slots) const { return {first + slots * step, all}; }
  __device__ slot<T> operator[](uint64_t index) const {
    return {first + index * step, are_spread ? all : 1};
  }

  // Every thread calls.
  __device__ void prefetch(unsigned index) const {
    if (threadIdx.x < (are_spread ? slot<T>::count : 1))
      prefetch_cache_line((*this)[index].first + threadIdx.x * all);
  }
};

// One warp waits for the partials, clears their slots, and leaves the total in lane 0.
template <class Op, class T>
__device__ T collect_partials(const Op &op, partial_slots<T> partials, unsigned count) {
  // A lane polls a batch at once, to pay one trip to the L2 for the whole batch.
  constexpr int batch = GP_COLLECT_BATCH(sizeof(T)) / (is_bulky<T> ? 2 : 1);
  // Either lanes alternate, which reads whole cache lines, or each takes a share, which keeps the
  // order.
  constexpr int stride = Op::commutes ? kWarpSize : 1;
  const unsigned share = (count + kWarpSize - 1) / kWarpSize;
  const unsigned begin = Op::commutes ? lane_index() : lane_index() * share;
  const unsigned end = Op::commutes ? count : smaller(begin + share, count);
  T total = op.identity();
  GP_NO_UNROLL
  for (unsigned done = 0; done < share; done += batch) {
    const partial_slots<T> own = partials + begin + done * stride;
    const auto left = static_cast<int>(end - begin - done * stride);
    total = op.combine(total, wait_for_slots<batch>(
                                  op, [=](int i) { return own[i * stride].read(); },
                                  [=](int i) { return i * stride < left; }, kFirstTag));
    GP_UNROLL
    for (int i = 0; i < batch * stride; i += stride) {
      if (i < left) own[i].clear();
    }
  }
  return warp_reduce(op, total);
}

// Parts too many for one warp to fold at the end form groups.
__device__ inline unsigned parts_in_group(const gp_reduce_args &args, unsigned group) {
  return smaller<unsigned>(args.grid.parts - group * GP_REDUCE_GROUP, GP_REDUCE_GROUP);
}

// Returns, in thread 0, how many blocks of this block's group started before it.
template <class T>
__device__ uint32_t start_in_group(const gp_reduce_args &args) {
  if (args.groups == 0 || threadIdx.x != 0 || gridDim.x < args.grid.parts) return 0;
  const unsigned group = blockIdx.x / GP_REDUCE_GROUP;
  uint64_t *count = (partial_slots<T>::of(args) + args.groups + args.grid.parts)[group].first;
  // The increment is relaxed, as it orders nothing. The count wraps to zero for the next call.
  return atomicInc(reinterpret_cast<uint32_t *>(count), parts_in_group(args, group) - 1);
}

// The first warp calls, once its block has posted. The last block of a group to start folds the
// group, and so waits only for blocks that are running or done. A grid that loops is resident, and
// its blocks share the groups out.
template <class Op, class T = typename Op::value>
__device__ void fold_groups(const gp_reduce_args &args, const Op &op, uint32_t earlier_starts) {
  const auto slots = partial_slots<T>::of(args);
  const bool loops = gridDim.x < args.grid.parts;
  unsigned group = loops ? blockIdx.x : blockIdx.x / GP_REDUCE_GROUP;
  if (!loops && shuffle_from(earlier_starts, 0) != parts_in_group(args, group) - 1) return;
  GP_NO_UNROLL
  for (; group < args.groups; group += gridDim.x) {
    const T total = collect_partials(op, slots + args.groups + group * GP_REDUCE_GROUP,
                                     parts_in_group(args, group));
    if (threadIdx.x == 0) slots[group].post(total);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_REDUCE_PARTIALS_CUH_
