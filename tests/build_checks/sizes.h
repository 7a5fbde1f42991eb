// The gp_sizes of operators and the smallest GPU, for tests of layouts that run no kernel.
#ifndef TESTS_BUILD_CHECKS_SIZES_H_
#define TESTS_BUILD_CHECKS_SIZES_H_

#include "primitives/device/layout.h"

constexpr gp_device kTuring = {40, 64 << 10};

constexpr gp_sizes sizes_of(uint32_t input, uint32_t value, uint32_t output, bool fetches = false) {
  return {input,   value,   output, 4,     value, input == output,
          fetches, fetches, false,  false, false, 0};
}

constexpr gp_sizes paired(gp_sizes sizes) {
  sizes.second = sizes.input;
  return sizes;
}

#endif  // TESTS_BUILD_CHECKS_SIZES_H_
