// The functors for which CUB has tuned minima and maxima. Before 2.8 its own take no type.
#ifndef BENCH_CUB_EXTREMES_CUH_
#define BENCH_CUB_EXTREMES_CUH_

#include <cub/thread/thread_operators.cuh>
#include <cub/version.cuh>
#include <cuda/functional>

#if CUB_VERSION < 200800
template <class T, class Untyped>
struct cub_typed {
  __host__ __device__ T operator()(T a, T b) const { return Untyped{}(a, b); }
};
template <class T>
using cub_minimum = cub_typed<T, cub::Min>;
template <class T>
using cub_maximum = cub_typed<T, cub::Max>;
#else
template <class T>
using cub_minimum = cuda::minimum<T>;
template <class T>
using cub_maximum = cuda::maximum<T>;
#endif

#endif  // BENCH_CUB_EXTREMES_CUH_
