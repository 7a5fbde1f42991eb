#include "bench/suites/jobs/programs.h"

#include <cuda/std/functional>
#include <gpuprims.cuh>

#include "bench/peers/program_steps.cuh"

namespace {

template <class T>
auto sum() {
  return gpuprims::monoid(cuda::std::plus{}, T{0});
}

template <class Column>
gpu_status filter(const peer_call *c, cudaStream_t stream) {
  return gpuprims::select(static_cast<const int32_t *>(c->in), static_cast<int32_t *>(c->out),
                          nullptr, nullptr, count_of(c), c->n, are_both_below<Column>(c), stream);
}

gpu_status mask_indices(const peer_call *c, cudaStream_t stream) {
  const gpu_condition mask = {sizeof(mask), c->keys, GPU_U8, GPU_NE, nullptr};
  gpu_options options = GPU_OPTIONS_INIT;
  options.index_type = GPU_I32;
  return gpu_select(nullptr, 0, nullptr, nullptr, c->out_index, c->out_count, c->n, &mask, &options,
                    stream);
}

}  // namespace

gpu_status run_program(const peer_call *c, cudaStream_t stream) {
  switch (c->job) {
    case COUNT_BYTE:
      return gpuprims::reduce(is_byte(c), static_cast<int *>(c->out), c->n, sum<int>(), stream);
    case RANK_BYTE:
      return gpuprims::scan_inclusive(is_byte(c), static_cast<int *>(c->out), c->n, sum<int>(),
                                      stream);
    case WEIGH_SHORTS:
      return gpuprims::reduce(weighed_short(c), static_cast<int64_t *>(c->out), c->n,
                              sum<int64_t>(), stream);
    case FILTER_BY_BYTES: return filter<uint8_t>(c, stream);
    case FILTER_BY_SHORTS: return filter<uint16_t>(c, stream);
    case MASK_INDICES: return mask_indices(c, stream);
    case SUM_BY_PAIR:
      return gpuprims::reduce_by_key(cell_at(c), static_cast<const float *>(c->in),
                                     static_cast<cell *>(c->out_keys), static_cast<float *>(c->out),
                                     count_of(c), c->n, sum<float>(), stream);
    default:
      return gpuprims::segmented_reduce(sparse_term(c), static_cast<float *>(c->out), c->n,
                                        {size_t(c->segments), c->offsets, GPU_I32}, sum<float>(),
                                        stream);
  }
}
