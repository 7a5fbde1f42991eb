#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/tuple>

#include "bench/functors.cuh"
#include "bench/functors.h"

namespace {

struct multiply {
  __host__ __device__ float operator()(float a, float b) const { return a * b; }
};

template <class T>
struct construct {
  template <class A, class B>
  __host__ __device__ T operator()(A a, B b) const {
    return {a, b};
  }
};

template <class Make>
struct from_pair {
  template <class Pair>
  __host__ __device__ auto operator()(const Pair &pair) const {
    return Make{}(cuda::std::get<0>(pair), cuda::std::get<1>(pair));
  }
};

template <class Make, class Second>
struct from_index {
  const float *first;
  Second second;
  __host__ __device__ auto operator()(int i) const { return Make{}(first[i], second[i]); }
};

// An iterator over Make(first[i], second[i]).
template <bool zipped, class Make, class Second>
auto input(const float *first, Second second) {
  if constexpr (zipped) {
    return thrust::make_transform_iterator(thrust::make_zip_iterator(first, second),
                                           from_pair<Make>{});
  } else {
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                           from_index<Make, Second>{first, second});
  }
}

struct shift_of {
  __host__ __device__ float operator()(linear_step all) const { return all.shift; }
};

template <class Index>
struct as_pair {
  __host__ __device__ cuda::std::tuple<float, Index> operator()(candidate<Index> best) const {
    return {best.value, best.index};
  }
};

template <bool zipped, class Index>
cudaError_t running_max(functor_call *c, cudaStream_t stream) {
  const auto out = thrust::make_zip_iterator(c->out, static_cast<Index *>(c->out_indices));
  return cub::DeviceScan::InclusiveScan(
      c->scratch, c->scratch_bytes,
      input<zipped, construct<candidate<Index>>>(c->a, thrust::counting_iterator<Index>(0)),
      thrust::make_transform_output_iterator(out, as_pair<Index>{}), first_largest{}, c->n, stream);
}

template <bool zipped>
cudaError_t run(functor_call *c, cudaStream_t stream) {
  switch (c->job) {
    case DOT:
      return cub::DeviceReduce::Sum(c->scratch, c->scratch_bytes,
                                    input<zipped, multiply>(c->a, c->b), c->out, c->n, stream);
    case RECURRENCE:
      return cub::DeviceScan::InclusiveScan(
          c->scratch, c->scratch_bytes, input<zipped, construct<linear_step>>(c->a, c->b),
          thrust::make_transform_output_iterator(c->out, shift_of{}), then{}, c->n, stream);
    case RUNNING_MAX_I32: return running_max<zipped, int32_t>(c, stream);
    default: return running_max<zipped, int64_t>(c, stream);
  }
}

}  // namespace

cudaError_t baseline_zipped(functor_call *call, cudaStream_t stream) {
  return run<true>(call, stream);
}

cudaError_t baseline_counted(functor_call *call, cudaStream_t stream) {
  return run<false>(call, stream);
}
