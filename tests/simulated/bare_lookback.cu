#include "tests/simulated/bare_lookback.h"

#include "primitives/device/lookback.cuh"
#include "primitives/device/tile.cuh"
#include "schemes/last_block.cuh"
#include "tests/simulated/launch.h"

using namespace gpuprims::internal;

namespace {

struct compose {
  using value = affine;
  static affine identity() { return {1, 0}; }
  static affine combine(affine first, affine then) {
    return {then.scale * first.scale, then.scale * first.shift + then.shift};
  }
};

template <int digit_bits>
__global__ void lookback_kernel(gp_grid grid, const affine *maps, affine *prefixes) {
  for_each_tile<gpuprims::last_block>(grid, [&](unsigned tile, unsigned) {
    const affine prefix = lookback<affine, digit_bits>::prefix(compose{}, grid, tile, maps[tile]);
    if (threadIdx.x == blockDim.x - 1) prefixes[tile] = prefix;
  });
}

}  // namespace

cudaError_t look_back_over(const affine *maps, affine *prefixes, unsigned tiles, int digit_bits,
                           void *scratch) {
  const gp_grid grid = {static_cast<gp_scratch *>(scratch), size_t{40} * tiles + 8192, tiles, 0};
  if (digit_bits == 1)
    return launch(lookback_kernel<1>, tiles, GP_TILE_THREADS, grid, maps, prefixes);
  return launch(lookback_kernel<GP_LOOKBACK_DIGIT_BITS>, 40, 4 * kWarpSize, grid, maps, prefixes);
}
