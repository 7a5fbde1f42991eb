// Uses of the reductions and scans of gpuprims.cuh, with lambdas and options.
#ifndef TESTS_SUITES_CUDA_HEADER_FUNCTOR_CALLS_H_
#define TESTS_SUITES_CUDA_HEADER_FUNCTOR_CALLS_H_

#include <gpuprims.h>

#include "tests/suites/cuda_header/functor_values.h"

struct functor_call {
  gpu_primitive primitive;
  size_t n;
  const gpu_segments *segments;  // NULL: flat
  const void *in;                // values, or for a load the words that they are made of
  void *out;
  uint32_t *loads, *stores;  // the functors count their calls here, by index
  gpu_options options = GPU_OPTIONS_INIT;
  gpu_plan *plan = nullptr;
  gpu_stream stream = nullptr;
  const gpu_view *view = nullptr;
  const int16_t *keys = nullptr;
  int16_t *out_keys = nullptr;
  int64_t *out_count = nullptr;
};

// A value, and whether it comes from a load and goes to a store, or else from and to arrays.
template <class T, bool from_load, bool to_store>
struct form {
  using value = T;
  static constexpr bool loads = from_load, stores = to_store;
  static gpu_status run(const functor_call &call);
};

using bytes_by_functors = form<latest, true, true>;
using words_from_load = form<maps<uint16_t, 1>, true, false>;
using odd_sizes_to_store = form<maps<uint8_t, 3>, false, true>;
using matrices_by_functors = form<matrix3, true, true>;
using widest_in_arrays = form<widest, false, false>;

// Sums the indices 0 to n - 1 under a scheme of the template's.
gpu_status sum_indices(uint64_t *out, size_t n, const gpu_options &options);

// Counts in *wrong the running sums of the indices that are not i (i + 1) / 2, and adds 1 for the
// last.
gpu_status scan_indices(uint32_t *wrong, size_t n);

// Replaces each of x[0..n) by the sum of those up to it, through a load and a store.
gpu_status scan_over_itself(uint32_t *x, size_t n);

// Running sums of the bytes' powers, from the 0th to the 3rd: four words for each byte.
gpu_status scan_powers(const uint8_t *in, uint64_t *out, const gpu_view &view);

#endif  // TESTS_SUITES_CUDA_HEADER_FUNCTOR_CALLS_H_
