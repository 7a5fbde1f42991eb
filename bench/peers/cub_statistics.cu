// Each of these statistics works in the input's type, and some are therefore less accurate than
// ours.
#include <gpuprims.h>
#include <thrust/iterator/counting_iterator.h>

#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <cuda/functional>
#include <limits>

#include "bench/peers/statistics.h"

namespace {

// A job has a state, makes one from an item, joins two, and finishes one on the host.
template <class T>
struct adding {
  using state = T;
  using join = cuda::std::plus<>;
  static T identity() { return 0; }
  static void finish(gpu_op op, T total, double *results) {
    results[0] = op == GPU_NORM ? std::sqrt(total) : total;
  }
};

template <class T>
struct magnitudes : adding<T> {
  __device__ T operator()(T x) const { return fabs(x); }
};

template <class T>
struct squares : adding<T> {
  __device__ T operator()(T x) const { return x * x; }
};

template <class T>
struct products : adding<T> {
  const T *a, *b;
  __device__ T operator()(int i) const { return a[i] * b[i]; }
};

template <class T>
struct largest_magnitude : magnitudes<T> {
  using join = cuda::maximum<>;
};

// This count serves any and all too.
template <class T>
struct matches : adding<int> {
  bool is_zero;
  __device__ int operator()(T x) const { return (x == 0) == is_zero; }
  static void finish(gpu_op op, int found, double *results) {
    results[0] = op == GPU_COUNT_NONZERO ? found : (found > 0) == (op == GPU_ANY);
  }
};

template <class T>
struct ends {
  struct state {
    T lowest, highest;
  };
  struct join {
    __device__ state operator()(state a, state b) const {
      return {fmin(a.lowest, b.lowest), fmax(a.highest, b.highest)};
    }
  };
  static state identity() { return {INFINITY, -INFINITY}; }
  __device__ state operator()(T x) const { return {x, x}; }
  static void finish(gpu_op, state both, double *results) {
    results[0] = both.lowest;
    results[1] = both.highest;
  }
};

template <class T>
struct welford {
  struct state {
    T count, mean, squares;
  };
  struct join {
    __device__ state operator()(state a, state b) const {
      const T count = a.count + b.count;
      const T share = count > 0 ? b.count / count : 0;
      const T apart = b.mean - a.mean;
      return {count, a.mean + apart * share,
              a.squares + b.squares + apart * apart * a.count * share};
    }
  };
  static state identity() { return {}; }
  __device__ state operator()(T x) const { return {1, x, 0}; }
  static void finish(gpu_op op, state all, double *results) {
    results[1] = all.squares / all.count;
    results[0] = op == GPU_VARIANCE ? results[1] : op == GPU_STD ? std::sqrt(results[1]) : all.mean;
  }
};

template <class T>
struct exponentials {
  struct state {
    T peak, sum;
  };
  struct join {
    __device__ state operator()(state a, state b) const {
      const T factor = exp(-fabs(a.peak - b.peak));
      return a.peak < b.peak ? state{b.peak, b.sum + a.sum * factor}
                             : state{a.peak, a.sum + b.sum * factor};
    }
  };
  static state identity() { return {std::numeric_limits<T>::lowest(), 0}; }
  __device__ state operator()(T x) const { return {x, 1}; }
  static void finish(gpu_op, state all, double *results) {
    results[0] = all.peak + std::log(all.sum);
  }
};

// A mean is a sum, and a wide sum one of doubles.
template <class Sum>
struct converted : adding<Sum> {
  template <class T>
  __device__ Sum operator()(T x) const {
    return x;
  }
};

// Returns use(job, its input).
template <class T, class Use>
cudaError_t with_job(const peer_call *call, Use use) {
  const auto *in = static_cast<const T *>(call->in);
  switch (call->op) {
    case GPU_SUM: return use(converted<double>{}, in);
    case GPU_MEAN: return use(converted<T>{}, in);
    case GPU_ANY:
    case GPU_ALL:
    case GPU_COUNT_NONZERO: return use(matches<T>{{}, call->op == GPU_ALL}, in);
    case GPU_MIN_MAX: return use(ends<T>{}, in);
    case GPU_SUM_ABS: return use(magnitudes<T>{}, in);
    case GPU_MAX_ABS: return use(largest_magnitude<T>{}, in);
    case GPU_SUM_SQUARES:
    case GPU_NORM: return use(squares<T>{}, in);
    case GPU_DOT:
      return use(products<T>{{}, in, static_cast<const T *>(call->second)},
                 thrust::counting_iterator<int>(0));
    case GPU_VARIANCE:
    case GPU_STD:
    case GPU_MEAN_VARIANCE: return use(welford<T>{}, in);
    case GPU_LOGSUMEXP: return use(exponentials<T>{}, in);
    default: return cudaErrorNotSupported;
  }
}

template <class Use>
cudaError_t with_typed_job(const peer_call *call, Use use) {
  if (call->in_type == GPU_F32) return with_job<float>(call, use);
  return call->in_type == GPU_F64 ? with_job<double>(call, use) : cudaErrorNotSupported;
}

}  // namespace

cudaError_t cub_statistic(peer_call *call) {
  return with_typed_job(call, [=](auto job, auto in) {
    using Job = decltype(job);
    return cub::DeviceReduce::TransformReduce(
        call->scratch, call->scratch_bytes, in, static_cast<typename Job::state *>(call->out),
        call->n, typename Job::join{}, job, Job::identity(), call->stream);
  });
}

cudaError_t finish_cub_statistic(const peer_call *call, double results[2]) {
  return with_typed_job(call, [=](auto job, auto) {
    typename decltype(job)::state state;
    static_assert(sizeof(state) <= PEER_STATE_BYTES);
    const cudaError_t error = cudaMemcpy(&state, call->out, sizeof(state), cudaMemcpyDeviceToHost);
    job.finish(static_cast<gpu_op>(call->op), state, results);
    if (call->op == GPU_MEAN) results[0] /= call->n;
    return error;
  });
}
