// A running sum moves only in the direction of its item.
#ifndef TESTS_SUPPORT_IN_ORDER_H_
#define TESTS_SUPPORT_IN_ORDER_H_

#include "tests/support/every_layout.h"

// As a softmax gives them: of many sizes, and most far below the total. A third are masked to zero,
// some in long stretches, and a few are negative.
inline Values masked_weights(size_t n, gpu_type type) {
  uint64_t seed = n + 1;
  return made_of(n, [&](size_t i) {
    const uint64_t random = next_random(&seed) >> 8;
    if (random % 4 == 0 || i / 700 % 8 == 3) return 0.0L;
    const long double size = std::exp(-0x1p-32L * (random >> 24) * number_types[type].precision);
    return round_to(type, random % 100 == 1 ? -size / 8 : size / 8);
  });
}

// For the line of `items` from `begin` to `end`. A NaN among them was skipped.
inline testing::AssertionResult follows_its_items(const Values &items, const Values &sums,
                                                  size_t begin, size_t end, bool exclusive = false,
                                                  bool reverse = false) {
  for (size_t i = begin + 1; i < end; ++i) {
    const long double item = items[exclusive == reverse ? i : i - 1];
    const long double step = reverse ? sums[i - 1] - sums[i] : sums[i] - sums[i - 1];
    if (item > 0 ? step >= 0 : item < 0 ? step <= 0 : step == 0) continue;
    return testing::AssertionFailure() << "the sum moves by " << step << " at " << i - begin
                                       << " of " << end - begin << ", for an item of " << item;
  }
  return testing::AssertionSuccess();
}

#endif  // TESTS_SUPPORT_IN_ORDER_H_
