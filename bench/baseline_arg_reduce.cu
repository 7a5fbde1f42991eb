#include <cub/device/device_reduce.cuh>

#include "bench/baseline_dispatch.cuh"

cudaError_t baseline_arg_reduce(baseline_call *c) {
  return baseline::with_type(c->in_type, [c](auto item) {
    const auto *in = static_cast<const decltype(item) *>(c->in);
    auto *out = static_cast<decltype(item) *>(c->out);
    return c->op == BASE_MIN ? cub::DeviceReduce::ArgMin(c->scratch, c->scratch_bytes, in, out,
                                                         c->out_index, c->n, c->stream)
                             : cub::DeviceReduce::ArgMax(c->scratch, c->scratch_bytes, in, out,
                                                         c->out_index, c->n, c->stream);
  });
}
