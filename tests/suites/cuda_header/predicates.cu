#include "tests/suites/cuda_header/predicates.h"

#include <gpuprims.cuh>

#include "schemes/second_launch.cuh"

// The counts are read after the kernel.
gpu_status select_points(const point_selection &call) {
  const auto passes = [calls = call.calls] __device__(const point &one, size_t i) {
    atomicAdd(&calls[i], 1U);
    return one.x < one.y;
  };
  return gpuprims::select(call.in, call.out, call.out_rest, call.out_indices, call.out_count,
                          call.n, passes, nullptr, call.options);
}

gpu_status keep_odd(uint8_t *bytes, int64_t *count, size_t n) {
  return gpuprims::select<gpuprims::second_launch>(bytes, bytes, nullptr, nullptr, count, n,
                                                   [] __device__(uint8_t x) { return x % 2 == 1; });
}

gpu_status count_along_runs(float *keys, size_t n) {
  const auto add = [] __device__(float a, float b) { return a + b; };
  return gpuprims::scan_by_key_inclusive(
      keys, [] __device__(size_t) { return 1.0F; }, keys, n, gpuprims::monoid(add, 0.0F));
}
