#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "bench/peers/cub_keys.h"

namespace {

template <class T>
struct below {
  T cut;
  __device__ bool operator()(T item) const { return item < cut; }
};

template <class Items, class T>
cudaError_t select_masked(peer_call *c, Items in, T *out) {
  return cub::DeviceSelect::Flagged(c->scratch, c->scratch_bytes, in,
                                    static_cast<const uint8_t *>(c->keys), out, c->out_count, c->n,
                                    c->stream);
}

template <class T, class Key>
cudaError_t run(peer_call *c) {
  const auto *in = static_cast<const T *>(c->in);
  const auto *keys = static_cast<const Key *>(c->keys);
  auto *out = static_cast<T *>(c->out);
  auto *out_keys = static_cast<Key *>(c->out_keys);
  const below<T> passes = {static_cast<T>(c->cut)};
  const thrust::counting_iterator<int> indices(0);  // widened only as they are written
  auto *positions = static_cast<int64_t *>(c->out_index);
  cudaStream_t stream = c->stream;
  void *scratch = c->scratch;
  size_t &bytes = c->scratch_bytes;
  switch (c->job) {
    case SELECT_BELOW:
      return cub::DeviceSelect::If(scratch, bytes, in, out, c->out_count, c->n, passes, stream);
    case SELECT_MASKED: return select_masked(c, in, out);
    case INDICES_BELOW:
      return cub::DeviceSelect::FlaggedIf(scratch, bytes, indices, in, positions, c->out_count,
                                          c->n, passes, stream);
    case INDICES_MASKED: return select_masked(c, indices, positions);
    case PARTITION_BELOW:
      return cub::DevicePartition::If(scratch, bytes, in, out, c->out_count, c->n, passes, stream);
    case UNIQUE:
      return cub::DeviceSelect::Unique(scratch, bytes, keys, out_keys, c->out_count, c->n, stream);
    case RUN_LENGTHS:
      return cub::DeviceRunLengthEncode::Encode(scratch, bytes, keys, out_keys, positions,
                                                c->out_count, c->n, stream);
    case SUM_BY_KEY:
      return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, out_keys, in, out, c->out_count,
                                            cuda::std::plus<T>{}, c->n, stream);
    default:
      return cub::DeviceScan::InclusiveScanByKey(scratch, bytes, keys, in, out,
                                                 cuda::std::plus<T>{}, c->n,
                                                 cuda::std::equal_to<>{}, stream);
  }
}

}  // namespace

cudaError_t cub_keys_job(peer_call *c) {
  if (c->item_bytes == 1) return run<uint8_t, uint8_t>(c);
  if (c->item_bytes == 4) return run<float, int32_t>(c);
  if (c->item_bytes == 8) return run<int64_t, int64_t>(c);
  if (c->item_bytes != 16 || c->job != SELECT_MASKED) return cudaErrorNotSupported;
  return select_masked(c, static_cast<const uint4 *>(c->in), static_cast<uint4 *>(c->out));
}
