// Selections and runs that go from few marks to nothing but marks within one call.
#ifndef TESTS_SUPPORT_DENSITIES_H_
#define TESTS_SUPPORT_DENSITIES_H_

#include "tests/support/keyed_problem.h"
#include "tests/support/selection.h"

// So many bytes take the kernels that have stints and pack, where an SM is as large as an H100's.
constexpr size_t kBytesInStints = 15000001;

// Each density lasts for a few of the largest tiles.
inline Bytes mask_of_every_density(size_t n) {
  constexpr unsigned kPercentages[] = {0, 1, 20, 50, 100, 70, 0, 0};
  Bytes mask(n);
  uint64_t seed = n;
  for (size_t i = 0; i < n; ++i) mask[i] = next_random(&seed) % 100 < kPercentages[i / 30011 % 8];
  mask.back() = 1;
  return mask;
}

// With keys and items of an unsigned type. Totals are kept in place unless they are wider.
inline void check_every_density(gpu_type type, size_t n) {
  const Bytes mask = mask_of_every_density(n);
  Selection selection(GPU_U8, mask, number_types[type].bytes);
  selection.wanting(kPassing | kIndices).check(GPU_SCHEME_DEFAULT);

  std::vector<int64_t> offsets = {0};
  for (size_t i = 0; i < n; ++i) {
    if (mask[i]) offsets.push_back(int64_t(i) + 1);
  }
  const Keys keys(type, offsets);
  keys.check_runs(GPU_SCHEME_DEFAULT);
  if (number_types[type].bytes == 1) {  // Bytes that are wanted alone are packed, and not listed.
    selection.wanting(kPassing).check(GPU_SCHEME_DEFAULT, {1, 2});
    selection.wanting(kPassing | kRest).check(GPU_SCHEME_DEFAULT);
    keys.check_runs(GPU_SCHEME_DEFAULT, {2, 1}, true, false);
  }
  for (const gpu_type total : {type, GPU_U64})
    KeyedProblem({GPU_REDUCE, {type, total, GPU_SUM}, n}, keys).check(0);
  KeyedProblem({GPU_SCAN_EXCLUSIVE, {type, type, GPU_SUM}, n}, keys).check(0);
}

// A length on the device lets the kernel of a long call do short work.
inline void check_unique_bytes_at_every_alignment(size_t length) {
  Keys keys(GPU_U8, std::vector<long double>{});
  keys.bytes = random_mask(length + 16, 0.5);
  keys.bytes.resize(kBytesInStints);
  for (size_t i = 0; i < 16; ++i) {
    for (const size_t n : {i, length + i})
      keys.with_length(int64_t(n)).check_runs(GPU_SCHEME_DEFAULT, {i % 4, i / 4}, true, false);
  }
}

#endif  // TESTS_SUPPORT_DENSITIES_H_
