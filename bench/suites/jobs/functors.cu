#include "bench/suites/jobs/functors.h"

#include <cuda/std/functional>
#include <gpuprims.cuh>

#include "bench/peers/functor_values.cuh"

namespace {

// The lambdas capture this, and so their kernels' arguments stay short.
struct arrays {
  size_t n;
  const float *a, *b;
  float *out;
  void *out_indices;
};

gpu_status dot(arrays c, cudaStream_t stream) {
  return gpuprims::reduce([=] __device__(size_t i) { return c.a[i] * c.b[i]; }, c.out, c.n,
                          gpuprims::monoid(cuda::std::plus{}, 0.0F), stream);
}

gpu_status recurrence(arrays c, cudaStream_t stream) {
  return gpuprims::scan_inclusive(
      [=] __device__(size_t i) { return linear_step{c.a[i], c.b[i]}; },
      [=] __device__(size_t i, linear_step all) { c.out[i] = all.shift; }, c.n,
      gpuprims::monoid(then{}, linear_step{1, 0}), stream);
}

template <class Index>
gpu_status running_max(arrays c, cudaStream_t stream) {
  return gpuprims::scan_inclusive(
      [=] __device__(size_t i) { return candidate<Index>{c.a[i], static_cast<Index>(i)}; },
      [=] __device__(size_t i, candidate<Index> best) {
        c.out[i] = best.value;
        static_cast<Index *>(c.out_indices)[i] = best.index;
      },
      c.n, gpuprims::monoid(first_largest{}, candidate<Index>{-INFINITY, -1}), stream);
}

}  // namespace

gpu_status run_functor_job(const peer_call *call, cudaStream_t stream) {
  constexpr decltype(&dot) jobs[FUNCTOR_JOBS] = {dot, recurrence, running_max<int32_t>,
                                                 running_max<int64_t>};
  return jobs[call->job](
      {static_cast<size_t>(call->n), static_cast<const float *>(call->in),
       static_cast<const float *>(call->second), static_cast<float *>(call->out), call->out_index},
      stream);
}
