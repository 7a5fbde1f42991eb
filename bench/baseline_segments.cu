#include <cub/device/device_segmented_reduce.cuh>

#include "bench/baseline_results.cuh"

cudaError_t baseline_segmented_reduce(baseline_call *c) {
  return baseline::with_operator(*c, [c](auto *in, auto *out, auto op, auto identity) {
    return cub::DeviceSegmentedReduce::Reduce(c->scratch, c->scratch_bytes, in, out, c->segments,
                                              c->offsets, c->offsets + 1, op, identity, c->stream);
  });
}

cudaError_t baseline_segmented_arg_reduce(baseline_call *c) {
  return baseline::with_32_bit_input(*c, [c](auto *in) {
    return baseline::into_pairs(c, in, [=](void *scratch, size_t &bytes, auto *pairs) {
      return c->op == BASE_MIN
                 ? cub::DeviceSegmentedReduce::ArgMin(scratch, bytes, in, pairs, c->segments,
                                                      c->offsets, c->offsets + 1, c->stream)
                 : cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, in, pairs, c->segments,
                                                      c->offsets, c->offsets + 1, c->stream);
    });
  });
}
