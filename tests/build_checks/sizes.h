// The gp_sizes of operators and the smallest GPU, for tests of layouts that run no kernel.
#ifndef TESTS_BUILD_CHECKS_SIZES_H_
#define TESTS_BUILD_CHECKS_SIZES_H_

#include "primitives/host/call/work.h"

constexpr gp_device kTuring = {40, 64 << 10, 4 << 20, 201};
constexpr gp_device kHopper = {132, 228 << 10, 50 << 20, 1693};

constexpr gp_sizes sizes_of(uint32_t input, uint32_t value, uint32_t output, bool fetches = false) {
  gp_sizes sizes = {};
  sizes.input = input;
  sizes.value = sizes.tile_local_value = value;
  sizes.output = output;
  sizes.value_alignment = 4;
  sizes.commutes = true;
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

constexpr gp_work work_of(gp_device device, gp_sizes sizes, gpu_primitive primitive, uint64_t n) {
  gp_work work = {};
  work.device = device;
  work.sizes = sizes;
  work.n = n;
  work.scans = primitive >= GPU_SCAN_INCLUSIVE;
  work.finds_index = primitive == GPU_ARG_REDUCE;
  return work;
}

#endif  // TESTS_BUILD_CHECKS_SIZES_H_
