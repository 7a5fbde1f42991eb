#include <cub/device/device_reduce.cuh>

#include "bench/peers/cub_dispatch.cuh"

cudaError_t cub_reduce(peer_call *c) {
  if (peer::is_f32_sum(*c)) {
    return cub::DeviceReduce::Sum(c->scratch, c->scratch_bytes, static_cast<const float *>(c->in),
                                  static_cast<float *>(c->out), c->n, c->stream);
  }
  return peer::with_operator(*c, [c](auto *in, auto *out, auto op, auto identity) {
    return cub::DeviceReduce::Reduce(c->scratch, c->scratch_bytes, in, out, c->n, op, identity,
                                     c->stream);
  });
}

int cub_version(void) { return CUB_VERSION; }

bool cub_is_optimized(void) {
#ifdef __OPTIMIZE__
  return true;
#else
  return false;
#endif
}
