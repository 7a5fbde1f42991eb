// Segments as runs of keys, which CUB is given for free and need not write back.
#include <thrust/device_vector.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/iterator/arg_index_input_iterator.cuh>

#include "bench/peers/cub_results.cuh"

namespace {

const int32_t *keys_of(const peer_call *c) { return static_cast<const int32_t *>(c->keys); }

// A segment's result follows those of the earlier segments that are not empty.
template <class T, class Result>
cudaError_t convert_runs(peer_call *c) {
  const auto in_stream = thrust::cuda::par.on(c->stream);
  thrust::device_vector<int> places(c->segments);
  thrust::transform(in_stream, c->offsets, c->offsets + c->segments, c->offsets + 1, places.begin(),
                    cuda::std::not_equal_to<>{});
  thrust::exclusive_scan(in_stream, places.begin(), places.end(), places.begin());
  const cudaError_t error = peer::convert_from<T, Result>(*c, places.data().get());
  return error == cudaSuccess ? cudaStreamSynchronize(c->stream) : error;
}

template <class T, class Result, class Items, class Op>
cudaError_t reduce_runs(peer_call *c, Items items, Op op) {
  return peer::into_scratch<Result>(
      c, convert_runs<T, Result>, [&](void *scratch, size_t &bytes, Result *results) {
        auto *count = reinterpret_cast<int *>(results ? results + c->segments : nullptr);
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys_of(c),
                                              thrust::make_discard_iterator(), items, results,
                                              count, op, c->n, c->stream);
      });
}

template <class T>
cudaError_t sum_runs(peer_call *c, const T *in) {
  return reduce_runs<T, T>(c, in, cuda::std::plus<>{});
}

template <class T>
cudaError_t arg_reduce_runs(peer_call *c, const T *in) {
  const cub::ArgIndexInputIterator<const T *, int> items(in);
  return c->op == PEER_MIN ? reduce_runs<T, peer::pair<T>>(c, items, cub::ArgMin{})
                           : reduce_runs<T, peer::pair<T>>(c, items, cub::ArgMax{});
}

template <class T>
cudaError_t scan_runs(peer_call *c, const T *in) {
  const cuda::std::equal_to<> equal;
  auto *out = static_cast<T *>(c->out);
  return c->exclusive ? cub::DeviceScan::ExclusiveSumByKey(c->scratch, c->scratch_bytes, keys_of(c),
                                                           in, out, c->n, equal, c->stream)
                      : cub::DeviceScan::InclusiveSumByKey(c->scratch, c->scratch_bytes, keys_of(c),
                                                           in, out, c->n, equal, c->stream);
}

}  // namespace

cudaError_t cub_reduce_by_key(peer_call *c) {
  if (c->op != PEER_SUM) return cudaErrorNotSupported;
  return peer::with_32_bit_input(*c, [c](auto *in) { return sum_runs(c, in); });
}

cudaError_t cub_arg_reduce_by_key(peer_call *c) {
  return peer::with_32_bit_input(*c, [c](auto *in) { return arg_reduce_runs(c, in); });
}

cudaError_t cub_scan_by_key(peer_call *c) {
  if (c->op != PEER_SUM) return cudaErrorNotSupported;
  return peer::with_32_bit_input(*c, [c](auto *in) { return scan_runs(c, in); });
}
