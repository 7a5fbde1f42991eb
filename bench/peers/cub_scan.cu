#include <cub/device/device_scan.cuh>

#include "bench/peers/cub_dispatch.cuh"

cudaError_t cub_scan(peer_call *c) {
  if (peer::is_f32_sum(*c)) {
    const auto *in = static_cast<const float *>(c->in);
    auto *out = static_cast<float *>(c->out);
    return c->exclusive ? cub::DeviceScan::ExclusiveSum(c->scratch, c->scratch_bytes, in, out, c->n,
                                                        c->stream)
                        : cub::DeviceScan::InclusiveSum(c->scratch, c->scratch_bytes, in, out, c->n,
                                                        c->stream);
  }
  if (c->exclusive) return cudaErrorNotSupported;
  return peer::with_operator(*c, [c](auto *in, auto *out, auto op, auto) {
    return cub::DeviceScan::InclusiveScan(c->scratch, c->scratch_bytes, in, out, op, c->n,
                                          c->stream);
  });
}
