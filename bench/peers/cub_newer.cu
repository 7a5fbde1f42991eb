// The calls that CUB has gained since 3.0, as they stand in 3.5.
#include <cub/version.cuh>

#include "bench/peers/cub_results.cuh"

#if CUB_VERSION < 300500

cudaError_t cub_fixed_size_arg_reduce(peer_call *) { return cudaErrorNotSupported; }
cudaError_t cub_fixed_size_reduce(peer_call *) { return cudaErrorNotSupported; }
cudaError_t cub_segmented_scan(peer_call *) { return cudaErrorNotSupported; }
cudaError_t cub_reproducible_reduce(peer_call *) { return cudaErrorNotSupported; }
cudaError_t cub_reproducible_scan(peer_call *) { return cudaErrorNotSupported; }

#else

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cuda/execution>
#include <cuda/memory_resource>

namespace {

const float *in_of(const peer_call *c) { return static_cast<const float *>(c->in); }
float *out_of(const peer_call *c) { return static_cast<float *>(c->out); }

// The reproducible calls allocate for themselves; this hands them scratch that is there already.
struct ready_scratch {
  void *memory;
  size_t capacity;

  void *allocate_sync(size_t bytes, size_t) const { return bytes <= capacity ? memory : nullptr; }
  void *allocate(cuda::stream_ref, size_t bytes, size_t) const { return allocate_sync(bytes, 0); }
  void deallocate_sync(void *, size_t, size_t) const noexcept {}
  void deallocate(cuda::stream_ref, void *, size_t, size_t) const noexcept {}
  bool operator==(const ready_scratch &other) const { return memory == other.memory; }
  bool operator!=(const ready_scratch &other) const { return memory != other.memory; }
  [[maybe_unused]] friend void get_property(const ready_scratch &, cuda::mr::device_accessible) {}
};

template <class Determinism, class Run>
cudaError_t reproducibly(peer_call *c, Determinism determinism, Run run) {
  if (!peer::is_f32_sum(*c)) return cudaErrorNotSupported;
  c->scratch_bytes = (size_t{16} << 20) + c->n / 8;
  if (!c->scratch) return cudaSuccess;
  return run(cuda::std::execution::env{
      cuda::stream_ref{c->stream}, cuda::execution::require(determinism),
      cuda::std::execution::prop{cuda::mr::get_memory_resource,
                                 ready_scratch{c->scratch, c->scratch_bytes}}});
}

}  // namespace

cudaError_t cub_fixed_size_arg_reduce(peer_call *c) {
  if (c->in_type != PEER_F32) return cudaErrorNotSupported;
  return peer::into_pairs(c, in_of(c), [c](void *scratch, size_t &bytes, auto *results) {
    auto *pairs = reinterpret_cast<cuda::std::pair<int, float> *>(results);  // laid out alike
    const int length = c->n / c->segments;
    return c->op == PEER_MIN ? cub::DeviceSegmentedReduce::ArgMin(scratch, bytes, in_of(c), pairs,
                                                                  c->segments, length, c->stream)
                             : cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, in_of(c), pairs,
                                                                  c->segments, length, c->stream);
  });
}

cudaError_t cub_fixed_size_reduce(peer_call *c) {
  if (!peer::is_f32_sum(*c)) return cudaErrorNotSupported;
  return cub::DeviceSegmentedReduce::Sum(c->scratch, c->scratch_bytes, in_of(c), out_of(c),
                                         c->segments, c->n / c->segments, c->stream);
}

cudaError_t cub_segmented_scan(peer_call *c) {
  if (!peer::is_f32_sum(*c)) return cudaErrorNotSupported;
  if (c->exclusive) {
    return cub::DeviceSegmentedScan::ExclusiveSegmentedSum(c->scratch, c->scratch_bytes, in_of(c),
                                                           out_of(c), c->offsets, c->offsets + 1,
                                                           c->segments, c->stream);
  }
  return cub::DeviceSegmentedScan::InclusiveSegmentedSum(c->scratch, c->scratch_bytes, in_of(c),
                                                         out_of(c), c->offsets, c->offsets + 1,
                                                         c->segments, c->stream);
}

cudaError_t cub_reproducible_reduce(peer_call *c) {
  return reproducibly(c, cuda::execution::determinism::gpu_to_gpu, [c](const auto &env) {
    return cub::DeviceReduce::Sum(in_of(c), out_of(c), c->n, env);
  });
}

cudaError_t cub_reproducible_scan(peer_call *c) {
  if (c->exclusive) return cudaErrorNotSupported;
  return reproducibly(c, cuda::execution::determinism::run_to_run, [c](const auto &env) {
    return cub::DeviceScan::InclusiveSum(in_of(c), out_of(c), c->n, env);
  });
}

#endif
