// A scan that gives only its total. A shard's total is found by such a scan, and not by a
// reduction, because the next shard must start from the very bits of this shard's last output.
#ifndef PRIMITIVES_FAMILIES_SCAN_TOTAL_CUH_
#define PRIMITIVES_FAMILIES_SCAN_TOTAL_CUH_

#include "primitives/device/operator.cuh"

namespace gpuprims::internal {

template <class Op, class T, int levels>
__device__ void store_last_output(const Op &op, const gp_tiles &tiles, unsigned tile,
                                  const prefix<T, levels> &earlier, const T &of_tile) {
  if (tile == tiles.grid.parts - 1 && threadIdx.x == 0)
    op.store_partial(tiles.n > 0, total_with(op, earlier, of_tile));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SCAN_TOTAL_CUH_
