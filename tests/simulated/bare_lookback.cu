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
__global__ void lookback_kernel(gp_args args) {
  for_each_tile<gpuprims::last_block>(args, [&](unsigned tile, unsigned) {
    const affine prefix = lookback<affine, digit_bits>::prefix(
        compose{}, args, tile, static_cast<const affine *>(args.in)[tile]);
    if (threadIdx.x == blockDim.x - 1) static_cast<affine *>(args.out)[tile] = prefix;
  });
}

}  // namespace

cudaError_t look_back_over(const affine *maps, affine *prefixes, unsigned tiles, int digit_bits,
                           void *scratch) {
  gp_args args = {};
  args.in = maps;
  args.out = prefixes;
  args.parts = tiles;
  args.scratch = static_cast<gp_scratch *>(scratch);
  args.scratch_bytes = size_t{40} * tiles + 8192;
  if (digit_bits == 1) return launch(lookback_kernel<1>, tiles, GP_TILE_THREADS, args);
  return launch(lookback_kernel<GP_LOOKBACK_DIGIT_BITS>, 40, 4 * kWarpSize, args);
}
