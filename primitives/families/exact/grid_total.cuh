// The total of a grid's exact sums, in scratch. Every block adds to every word of the total, and
// counts itself in the word's top bits. A word thus says when it is complete, and no fence is
// needed.
#ifndef PRIMITIVES_FAMILIES_EXACT_GRID_TOTAL_CUH_
#define PRIMITIVES_FAMILIES_EXACT_GRID_TOTAL_CUH_

#include "primitives/families/exact/args.h"
#include "primitives/families/exact/total.cuh"

namespace gpuprims::internal {

constexpr unsigned kRounds = (exact_total::kWords + kWarpSize - 1) / kWarpSize;

// Calls visit(round, index) for each word of a total that falls to this lane.
template <class Visit>
__device__ void for_each_word(Visit visit) {
  GP_UNROLL
  for (unsigned round = 0; round < kRounds; ++round) {
    const unsigned i = round * kWarpSize + lane_index();
    if (i < exact_total::kWords) visit(round, i);
  }
}

constexpr int kCountShift = 48;
static_assert(GP_EXACT_MAX_BLOCKS <= 1 << (kCountShift - 35), "a block adds less than 2^34");

__device__ inline uint64_t blocks_in(uint64_t word) {
  return (word + (uint64_t{1} << (kCountShift - 1))) >> kCountShift;
}

__device__ inline uint64_t *grid_word(const gp_grid &grid, unsigned i) {
  return reinterpret_cast<uint64_t *>(grid.scratch + 1) +
         i / GP_EXACT_WORDS_PER_CACHE_LINE * (GP_CACHE_LINE_BYTES / sizeof(uint64_t)) +
         i % GP_EXACT_WORDS_PER_CACHE_LINE;
}

// One warp calls. Passing each digit's overflow up on the way keeps the amounts small.
__device__ inline void add_to_grid(const gp_grid &grid, const exact_total &total) {
  for_each_word([&](unsigned, unsigned i) {
    int64_t amount =
        i < exact_total::kDigits - 1 ? static_cast<uint32_t>(total.word[i]) : total.word[i];
    if (i > 0 && i < exact_total::kDigits) amount += total.word[i - 1] >> 32;
    atomicAdd(
        reinterpret_cast<unsigned long long *>(grid_word(grid, i)),  // pairs with take_from_grid
        (1ULL << kCountShift) + amount);
  });
}

// One warp calls. It waits until `blocks` blocks have added, and leaves the grid's total zero.
__device__ inline void take_from_grid(const gp_grid &grid, unsigned blocks, exact_total &total) {
  uint64_t words[kRounds];
  for (;; keep_waiting()) {
    bool is_complete = true;
    for_each_word([&](unsigned round, unsigned i) {
      words[round] = load_relaxed(grid_word(grid, i));  // pairs with add_to_grid
    });
    for_each_word(
        [&](unsigned round, unsigned) { is_complete &= blocks_in(words[round]) >= blocks; });
    if (warp_is_done_polling(is_complete)) break;
  }
  __syncwarp();  // other lanes have read `total` in add_to_grid
  for_each_word([&](unsigned round, unsigned i) {
    total.word[i] = static_cast<int64_t>(words[round] - (blocks_in(words[round]) << kCountShift));
    // Coherence orders this store after the additions that the lane has seen.
    store_relaxed(grid_word(grid, i), 0);
  });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_EXACT_GRID_TOTAL_CUH_
