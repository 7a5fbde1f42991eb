#include <cub/device/device_segmented_reduce.cuh>

#include "bench/peers/cub_results.cuh"

cudaError_t cub_segmented_reduce(peer_call *c) {
  return peer::with_operator(*c, [c](auto *in, auto *out, auto op, auto identity) {
    return cub::DeviceSegmentedReduce::Reduce(c->scratch, c->scratch_bytes, in, out, c->segments,
                                              c->offsets, c->offsets + 1, op, identity, c->stream);
  });
}

cudaError_t cub_segmented_arg_reduce(peer_call *c) {
  return peer::with_32_bit_input(*c, [c](auto *in) {
    return peer::into_pairs(c, in, [=](void *scratch, size_t &bytes, auto *pairs) {
      return c->op == PEER_MIN
                 ? cub::DeviceSegmentedReduce::ArgMin(scratch, bytes, in, pairs, c->segments,
                                                      c->offsets, c->offsets + 1, c->stream)
                 : cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, in, pairs, c->segments,
                                                      c->offsets, c->offsets + 1, c->stream);
    });
  });
}
