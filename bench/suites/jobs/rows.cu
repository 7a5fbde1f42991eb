#include "bench/suites/jobs/rows.h"

#include <cuda/std/functional>
#include <gpuprims.cuh>

namespace {

__global__ void plain_rows_kernel(const peer_call c, size_t width) {
  const size_t line = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (line >= c.segments * width) return;
  const auto *order = static_cast<const int32_t *>(c.keys);
  auto *out = static_cast<float *>(c.out);
  float total = 0;
  for (int32_t i = c.offsets[line / width]; i < c.offsets[line / width + 1]; ++i) {
    total += static_cast<const float *>(c.in)[(order ? order[i] : i) * width + line % width];
    if (c.job) out[i * width + line % width] = total;
  }
  if (!c.job) out[line] = total;
}

}  // namespace

gpu_status add_rows_by_header(const shim_call *call) {
  const auto *in = static_cast<const float *>(call->in);
  auto *out = static_cast<float *>(call->out);
  const auto op = gpuprims::monoid(cuda::std::plus{}, 0.0F);
  const gpu_call &shape = call->shape;
  return is_scan(&shape) ? gpuprims::segmented_scan_inclusive(in, out, shape.n, *shape.segments, op,
                                                              call->stream, call->options)
                         : gpuprims::segmented_reduce(in, out, shape.n, *shape.segments, op,
                                                      call->stream, call->options);
}

cudaError_t add_rows_plainly(peer_call *call) {
  constexpr unsigned threads = 128;
  const size_t width = call->item_bytes / sizeof(float);
  plain_rows_kernel<<<call->segments * width / threads + 1, threads>>>(*call, width);
  return cudaGetLastError();
}
