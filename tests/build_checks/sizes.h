// The gp_sizes of operators and the smallest GPU, for tests of layouts that run no kernel.
#ifndef TESTS_BUILD_CHECKS_SIZES_H_
#define TESTS_BUILD_CHECKS_SIZES_H_

#include "primitives/device/layout.h"

constexpr gp_device kTuring = {40, 64 << 10};

constexpr gp_sizes sizes_of(uint32_t input, uint32_t value, uint32_t output, bool fetches = false) {
  gp_sizes sizes = {};
  sizes.input = input;
  sizes.value = sizes.near_value = value;
  sizes.output = output;
  sizes.value_alignment = 4;
  sizes.output_is_input = input == output;
  sizes.fetches = sizes.stores = fetches;
  return sizes;
}

// For a float product or a recurrence.
constexpr gp_sizes with_scaled_values(gp_sizes sizes) {
  sizes.is_scaled = sizes.is_slow = true;
  return sizes;
}

constexpr gp_sizes paired(gp_sizes sizes) {
  sizes.second = sizes.input;
  return sizes;
}

#endif  // TESTS_BUILD_CHECKS_SIZES_H_
