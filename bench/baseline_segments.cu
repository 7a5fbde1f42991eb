#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "bench/baseline_dispatch.cuh"

namespace {

template <class T>
__global__ void split_pairs(const cub::KeyValuePair<int, T> *pairs, T *values, int64_t *indices,
                            int count) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= count) return;
  values[i] = pairs[i].value;
  indices[i] = pairs[i].key;
}

// CUB writes pairs, which go in the scratch.
template <class T>
cudaError_t segmented_arg_reduce(baseline_call *c) {
  auto *pairs = static_cast<cub::KeyValuePair<int, T> *>(c->scratch);
  const auto *in = static_cast<const T *>(c->in);
  size_t bytes = c->scratch_bytes = (c->segments + 1) * sizeof(*pairs);
  if (!pairs) return cudaSuccess;
  const cudaError_t error =
      c->op == BASE_MIN ? cub::DeviceSegmentedReduce::ArgMin(pairs, bytes, in, pairs, c->segments,
                                                             c->offsets, c->offsets + 1, c->stream)
                        : cub::DeviceSegmentedReduce::ArgMax(pairs, bytes, in, pairs, c->segments,
                                                             c->offsets, c->offsets + 1, c->stream);
  split_pairs<<<c->segments / 256 + 1, 256, 0, c->stream>>>(pairs, static_cast<T *>(c->out),
                                                            c->out_index, c->segments);
  return error;
}

template <class T>
cudaError_t sum_by_key(baseline_call *c) {
  return cub::DeviceScan::InclusiveSumByKey(c->scratch, c->scratch_bytes, c->keys,
                                            static_cast<const T *>(c->in), static_cast<T *>(c->out),
                                            c->n, cuda::std::equal_to<>{}, c->stream);
}

}  // namespace

cudaError_t baseline_segmented_reduce(baseline_call *c) {
  return baseline::with_operator(*c, [c](auto *in, auto *out, auto op, auto identity) {
    return cub::DeviceSegmentedReduce::Reduce(c->scratch, c->scratch_bytes, in, out, c->segments,
                                              c->offsets, c->offsets + 1, op, identity, c->stream);
  });
}

cudaError_t baseline_segmented_arg_reduce(baseline_call *c) {
  if (c->in_type == BASE_F32) return segmented_arg_reduce<float>(c);
  return c->in_type == BASE_I32 ? segmented_arg_reduce<int32_t>(c) : cudaErrorNotSupported;
}

cudaError_t baseline_scan_by_key(baseline_call *c) {
  if (baseline::is_f32_sum(*c)) return sum_by_key<float>(c);
  const bool is_i32_sum = c->op == BASE_SUM && c->in_type == BASE_I32 && c->out_type == BASE_I32;
  return is_i32_sum ? sum_by_key<uint32_t>(c) : cudaErrorNotSupported;
}
