#include "tests/simulated/bare_kernels.h"

#include "primitives/device/lookback.cuh"
#include "primitives/device/tile.cuh"
#include "primitives/families/reduce/kernel.cuh"
#include "primitives/operators/built_in/arithmetic.cuh"
#include "primitives/operators/template/operators.cuh"
#include "schemes/last_block.cuh"
#include "schemes/mailbox.cuh"
#include "tests/simulated/launch.h"

using namespace gpuprims::internal;

namespace {

// This scheme's blocks draw tile after tile, so a few will do.
struct looping : gpuprims::last_block {
  static constexpr bool needs_resident_grid = true;
};

struct compose {
  using value = affine;
  static affine identity() { return {1, 0}; }
  static affine combine(affine first, affine then) {
    return {then.scale * first.scale, then.scale * first.shift + then.shift};
  }
};

template <int digit_bits>
__global__ void lookback_kernel(gp_grid grid, const affine *maps, affine *prefixes) {
  for_each_tile<looping>(
      grid, [] {},
      [&](ticket own, unsigned) {
        const affine prefix = lookback<affine, words<affine>::count, digit_bits>::total_before(
            compose{}, grid, own, maps[own.tile]);
        if (threadIdx.x == blockDim.x - 1) prefixes[own.tile] = prefix;
      });
}

// With groups of eight, few tiles reach every level.
__global__ void nested_kernel(gp_grid grid, const float *items, float *sums) {
  const sum<float> add = {};
  for_each_tile<looping>(
      grid, [] {},
      [&](ticket own, unsigned) {
        const auto before = lookback<float, 1, 3>::prefix_before(add, grid, own, items[own.tile]);
        if (threadIdx.x == blockDim.x - 1)
          sums[own.tile] = total_with(add, before, items[own.tile]);
      });
}

}  // namespace

cudaError_t sum_by_looking_back(const float *items, float *sums, unsigned tiles, void *scratch) {
  const gp_grid grid = {
      static_cast<gp_scratch *>(scratch), size_t{40} * tiles + 8192, 0, tiles, 0, 0};
  return launch(nested_kernel, 40, 4 * kWarpSize, grid, items, sums);
}

cudaError_t look_back_over(const affine *maps, affine *prefixes, unsigned tiles, int digit_bits,
                           void *scratch) {
  const gp_grid grid = {
      static_cast<gp_scratch *>(scratch), size_t{40} * tiles + 8192, 0, tiles, 0, 0};
  if (digit_bits == 1)
    return launch(lookback_kernel<1>, tiles, GP_TILE_THREADS, grid, maps, prefixes);
  return launch(lookback_kernel<GP_LOOKBACK_DIGIT_BITS>, 40, 4 * kWarpSize, grid, maps, prefixes);
}

cudaError_t compose_in_groups(const affine *maps, affine *all, size_t n, unsigned parts,
                              unsigned blocks, bool by_mailbox, void *scratch) {
  auto op = user_op(maps, all, compose{});
  gp_reduce_args args = {};
  args.grid = {static_cast<gp_scratch *>(scratch), 0, 0, parts, 0, 0};
  args.n = n;
  args.groups = uint8_t(gp_divide_up(parts, GP_REDUCE_GROUP));
  args.warps = 2;
  args.unit_shift = __builtin_ctz(kItemsInPortion);
  args.portion_units = gp_count_portion_units(&args);
  return launch(by_mailbox ? reduce_kernel<gpuprims::mailbox, decltype(op)>
                           : reduce_kernel<gpuprims::last_block, decltype(op)>,
                blocks, 2 * kWarpSize, args, op);
}
