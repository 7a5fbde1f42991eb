// Some of CUB's calls write pairs, or skip empty segments. Their results go to the scratch, and
// peer_call.convert puts them where gpuprims would have.
#ifndef BENCH_PEERS_CUB_RESULTS_CUH_
#define BENCH_PEERS_CUB_RESULTS_CUH_

#include <cub/util_type.cuh>

#include "bench/peers/cub_dispatch.cuh"

namespace peer {

template <class T>
using pair = cub::KeyValuePair<int, T>;

// visit(in) with a typed pointer.
template <class Visit>
cudaError_t with_32_bit_input(const peer_call &call, Visit visit) {
  if (call.out_type != call.in_type) return cudaErrorNotSupported;
  if (call.in_type == PEER_F32) return visit(static_cast<const float *>(call.in));
  if (call.in_type == PEER_I32) return visit(static_cast<const int32_t *>(call.in));
  return cudaErrorNotSupported;
}

// run(scratch, its bytes, results), with room for a Result of each segment and one more.
template <class Result, class Run>
cudaError_t into_scratch(peer_call *c, peer_function convert, Run run) {
  const size_t ours = ((c->segments + size_t{1}) * sizeof(Result) / 256 + 1) * 256;
  size_t theirs = c->scratch ? c->scratch_bytes - ours : 0;
  const cudaError_t error = run(c->scratch ? static_cast<char *>(c->scratch) + ours : nullptr,
                                theirs, static_cast<Result *>(c->scratch));
  c->scratch_bytes = ours + theirs;
  c->convert = convert;
  return error;
}

// `places` says which result is each segment's, if they were found by key. Their indices then count
// from the start of the array.
template <class T, class Result>
__global__ void place_results(peer_call c, const int *places, T when_empty) {
  const int s = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (s >= c.segments) return;
  const bool is_empty = c.offsets[s] == c.offsets[s + 1];
  const Result result = static_cast<const Result *>(c.scratch)[places ? places[s] : s];
  if constexpr (std::is_same_v<Result, T>) {
    static_cast<T *>(c.out)[s] = is_empty ? when_empty : result;
  } else {
    static_cast<T *>(c.out)[s] = is_empty ? when_empty : result.value;
    static_cast<int64_t *>(c.out_index)[s] =
        is_empty ? -1 : result.key - (places ? c.offsets[s] : 0);
  }
}

template <class T, class Result>
cudaError_t convert_from(const peer_call &c, const int *places) {
  const auto launch = [&](auto, auto, auto, T when_empty) {
    place_results<T, Result><<<c.segments / 256 + 1, 256, 0, c.stream>>>(c, places, when_empty);
    return cudaGetLastError();
  };
  return c.op == PEER_SUM ? launch(0, 0, 0, T{0}) : with_extremum<T>(c, launch);
}

// For an arg-reduction that writes a pair for every segment.
template <class T, class Run>
cudaError_t into_pairs(peer_call *c, const T *, Run run) {
  return into_scratch<pair<T>>(
      c, [](peer_call *done) { return convert_from<T, pair<T>>(*done, nullptr); }, run);
}

}  // namespace peer

#endif  // BENCH_PEERS_CUB_RESULTS_CUH_
