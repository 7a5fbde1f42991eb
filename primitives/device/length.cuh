// A length on the device. The host lays such a call out for its capacity, in no more than a wave of
// blocks, and each block then cuts its own copy of the arguments down to the length.
#ifndef PRIMITIVES_DEVICE_LENGTH_CUH_
#define PRIMITIVES_DEVICE_LENGTH_CUH_

#include "primitives/device/arguments.h"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

// How many of a kernel's calls have a length on the device. A kernel that serves both kinds of call
// takes more registers.
enum class lengths { none, some, all };

template <lengths calls = lengths::some>
__device__ bool has_length(const gp_grid &grid) {
  return calls == lengths::some ? !usually(grid.length_bytes == 0) : calls == lengths::all;
}

__device__ inline uint64_t read_length(const gp_grid &grid, const gp_carry &carry,
                                       uint64_t capacity) {
  const int64_t given = grid.length_bytes == sizeof(int64_t)
                            ? *static_cast<const int64_t *>(carry.length)
                            : *static_cast<const int32_t *>(carry.length);
  return smaller<uint64_t>(larger<int64_t>(given, 0), capacity);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_LENGTH_CUH_
