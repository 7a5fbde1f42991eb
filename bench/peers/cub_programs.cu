#include "bench/peers/cub_programs.h"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "bench/peers/program_steps.cuh"

namespace {

thrust::counting_iterator<int> indices() { return thrust::counting_iterator<int>(0); }

template <class Load>
auto loaded(const peer_call *c) {
  return thrust::make_transform_iterator(indices(), Load(c));
}

template <class Column>
cudaError_t filter(peer_call *c) {
  return cub::DeviceSelect::Flagged(c->scratch, c->scratch_bytes,
                                    static_cast<const int32_t *>(c->in),
                                    loaded<are_both_below<Column>>(c),
                                    static_cast<int32_t *>(c->out), count_of(c), c->n, c->stream);
}

}  // namespace

cudaError_t cub_program(peer_call *c) {
  void *scratch = c->scratch;
  size_t &bytes = c->scratch_bytes;
  switch (c->job) {
    case COUNT_BYTE:
      return cub::DeviceReduce::Sum(scratch, bytes, loaded<is_byte>(c), static_cast<int *>(c->out),
                                    c->n, c->stream);
    case RANK_BYTE:
      return cub::DeviceScan::InclusiveSum(scratch, bytes, loaded<is_byte>(c),
                                           static_cast<int *>(c->out), c->n, c->stream);
    case WEIGH_SHORTS:
      return cub::DeviceReduce::Sum(scratch, bytes, loaded<weighed_short>(c),
                                    static_cast<int64_t *>(c->out), c->n, c->stream);
    case FILTER_BY_BYTES: return filter<uint8_t>(c);
    case FILTER_BY_SHORTS: return filter<uint16_t>(c);
    case MASK_INDICES:
      return cub::DeviceSelect::Flagged(
          scratch, bytes, indices(), static_cast<const uint8_t *>(c->keys),
          static_cast<int32_t *>(c->out_index), count_of(c), c->n, c->stream);
    case SUM_BY_PAIR:
      return cub::DeviceReduce::ReduceByKey(
          scratch, bytes, loaded<cell_at>(c), static_cast<cell *>(c->out_keys),
          static_cast<const float *>(c->in), static_cast<float *>(c->out), count_of(c),
          cuda::std::plus<float>{}, c->n, c->stream);
    default:
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, loaded<sparse_term>(c),
                                             static_cast<float *>(c->out), c->segments, c->offsets,
                                             c->offsets + 1, c->stream);
  }
}
