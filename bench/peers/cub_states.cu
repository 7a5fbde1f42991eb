#include "bench/peers/cub_states.h"

#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "bench/peers/wide_sums.cuh"

namespace {

// Items that are states already go to CUB as a pointer, which has its quickest paths.
template <class Sums>
auto states_of(const peer_call *c) {
  if constexpr (sizeof(typename Sums::item) == sizeof(typename Sums::state)) {
    return static_cast<const typename Sums::state *>(c->in);
  } else {
    return thrust::make_transform_iterator(static_cast<const typename Sums::item *>(c->in),
                                           typename Sums::transform{});
  }
}

}  // namespace

cudaError_t cub_reduce_states(peer_call *c) {
  return with_wide_sums(c->job, [&](auto sums) {
    using Sums = decltype(sums);
    return cub::DeviceReduce::Reduce(c->scratch, c->scratch_bytes, states_of<Sums>(c),
                                     static_cast<typename Sums::state *>(c->out), c->n,
                                     typename Sums::add{}, Sums::identity(), c->stream);
  });
}

cudaError_t cub_scan_states(peer_call *c) {
  return with_wide_sums(c->job, [&](auto sums) {
    using Sums = decltype(sums);
    return cub::DeviceScan::InclusiveScan(c->scratch, c->scratch_bytes, states_of<Sums>(c),
                                          static_cast<typename Sums::state *>(c->out),
                                          typename Sums::add{}, c->n, c->stream);
  });
}
