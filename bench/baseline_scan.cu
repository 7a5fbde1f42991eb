#include <cub/device/device_scan.cuh>

#include "bench/baseline_dispatch.cuh"

cudaError_t baseline_scan(baseline_call *c) {
  if (baseline::is_f32_sum(*c)) {
    return cub::DeviceScan::InclusiveSum(c->scratch, c->scratch_bytes,
                                         static_cast<const float *>(c->in),
                                         static_cast<float *>(c->out), c->n, c->stream);
  }
  return baseline::with_operator(*c, [c](auto *in, auto *out, auto op, auto) {
    return cub::DeviceScan::InclusiveScan(c->scratch, c->scratch_bytes, in, out, op, c->n,
                                          c->stream);
  });
}
