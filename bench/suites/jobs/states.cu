#include "bench/suites/jobs/states.h"

#include <gpuprims.cuh>

#include "bench/peers/wide_sums.cuh"

namespace {

template <class Sums, bool may_reorder>
struct adding {
  using value = typename Sums::state;
  static constexpr bool commutes = may_reorder;
  __device__ value identity() const { return Sums::identity(); }
  __device__ value combine(const value &a, const value &b) const { return Sums::combine(a, b); }
};

template <bool scans, bool commutes>
gpu_status run(const peer_call *c, cudaStream_t stream) {
  return with_wide_sums(c->job, [&](auto sums) {
    using Sums = decltype(sums);
    const auto *in = static_cast<const typename Sums::item *>(c->in);
    auto *out = static_cast<typename Sums::state *>(c->out);
    const adding<Sums, commutes> op = {};
    if constexpr (scans) {
      return gpuprims::scan_inclusive(in, out, c->n, op, stream, typename Sums::transform{});
    } else {
      return gpuprims::reduce(in, out, c->n, op, stream, typename Sums::transform{});
    }
  });
}

}  // namespace

gpu_status reduce_states(const peer_call *call, bool commutes, cudaStream_t stream) {
  return commutes ? run<false, true>(call, stream) : run<false, false>(call, stream);
}

gpu_status scan_states(const peer_call *call, cudaStream_t stream) {
  return run<true, false>(call, stream);
}

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)
#define SOURCES(...)                                                 \
  {                                                                  \
    EXPANDED_TEXT(WIDE_SUMS(, __VA_ARGS__)),                         \
        EXPANDED_TEXT(enum {commutes = 1}; WIDE_SUMS(, __VA_ARGS__)) \
  }                                                                  \
  ,

const char *source_of_states(int job, bool commutes) {
  static const char *const sources[][2] = {FOR_EACH_WIDE_STATE(SOURCES)};
  return sources[job][commutes];
}
