#include <cub/device/device_reduce.cuh>

#include "bench/peers/cub_dispatch.cuh"

cudaError_t cub_arg_reduce(peer_call *c) {
  return peer::with_type(c->in_type, [c](auto item) {
    const auto *in = static_cast<const decltype(item) *>(c->in);
    auto *out = static_cast<decltype(item) *>(c->out);
    auto *index = static_cast<int64_t *>(c->out_index);
    return c->op == PEER_MIN ? cub::DeviceReduce::ArgMin(c->scratch, c->scratch_bytes, in, out,
                                                         index, c->n, c->stream)
                             : cub::DeviceReduce::ArgMax(c->scratch, c->scratch_bytes, in, out,
                                                         index, c->n, c->stream);
  });
}
