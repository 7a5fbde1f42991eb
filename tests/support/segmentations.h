// Seeded random offsets.
#ifndef TESTS_SUPPORT_SEGMENTATIONS_H_
#define TESTS_SUPPORT_SEGMENTATIONS_H_

#include <algorithm>
#include <vector>

#include "tests/support/reference/numbers.h"

enum class Lengths { kUniform, kPowerLaw, kMostlyEmpty, kOneGiant };
constexpr Lengths kAllLengths[] = {Lengths::kUniform, Lengths::kPowerLaw, Lengths::kMostlyEmpty,
                                   Lengths::kOneGiant};

// Segments that cover [first, last).
inline std::vector<int64_t> random_offsets(Lengths lengths, int64_t first, int64_t last) {
  uint64_t seed = last;
  std::vector<int64_t> offsets = {first};
  while (offsets.back() < last) {
    const auto random = int64_t(next_random(&seed) >> 1);
    int64_t length = random % 40;
    if (lengths == Lengths::kPowerLaw) length = 100000 / (1 + random % 100000);
    if (lengths == Lengths::kMostlyEmpty) length = random % 10 ? 0 : 1 + random / 10 % 30;
    if (lengths == Lengths::kOneGiant) length = offsets.size() == 500 ? last / 4 * 3 : random % 4;
    offsets.push_back(std::min(last, offsets.back() + length));
  }
  return offsets;
}

#endif  // TESTS_SUPPORT_SEGMENTATIONS_H_
