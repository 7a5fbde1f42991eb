#include "bench/peers/cub_functors.h"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/tuple>

#include "bench/peers/functor_values.cuh"

namespace {

const float *first_of(const peer_call *c) { return static_cast<const float *>(c->in); }
const float *second_of(const peer_call *c) { return static_cast<const float *>(c->second); }
float *out_of(const peer_call *c) { return static_cast<float *>(c->out); }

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
cudaError_t running_max(peer_call *c) {
  const auto out = thrust::make_zip_iterator(out_of(c), static_cast<Index *>(c->out_index));
  return cub::DeviceScan::InclusiveScan(
      c->scratch, c->scratch_bytes,
      input<zipped, construct<candidate<Index>>>(first_of(c), thrust::counting_iterator<Index>(0)),
      thrust::make_transform_output_iterator(out, as_pair<Index>{}), first_largest{}, c->n,
      c->stream);
}

template <bool zipped>
cudaError_t run(peer_call *c) {
  switch (c->job) {
    case DOT:
      return cub::DeviceReduce::Sum(c->scratch, c->scratch_bytes,
                                    input<zipped, multiply>(first_of(c), second_of(c)), out_of(c),
                                    c->n, c->stream);
    case RECURRENCE:
      return cub::DeviceScan::InclusiveScan(
          c->scratch, c->scratch_bytes,
          input<zipped, construct<linear_step>>(first_of(c), second_of(c)),
          thrust::make_transform_output_iterator(out_of(c), shift_of{}), then{}, c->n, c->stream);
    case RUNNING_MAX_I32: return running_max<zipped, int32_t>(c);
    default: return running_max<zipped, int64_t>(c);
  }
}

}  // namespace

cudaError_t cub_zipped(peer_call *call) { return run<true>(call); }

cudaError_t cub_counted(peer_call *call) { return run<false>(call); }
