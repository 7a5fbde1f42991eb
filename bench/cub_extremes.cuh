// The functors for which CUB has tuned minima and maxima. It renamed them in 2.8.
#ifndef BENCH_CUB_EXTREMES_CUH_
#define BENCH_CUB_EXTREMES_CUH_

#include <cub/thread/thread_operators.cuh>
#include <cub/version.cuh>
#include <cuda/functional>

#if CUB_VERSION < 200800
template <class T = void>
using cub_minimum = cub::Min;
template <class T = void>
using cub_maximum = cub::Max;
#else
template <class T = void>
using cub_minimum = cuda::minimum<T>;
template <class T = void>
using cub_maximum = cuda::maximum<T>;
#endif

#endif  // BENCH_CUB_EXTREMES_CUH_
