// Turns run-time types and operators into CUB's template arguments. CUB gets its own functors, for
// which it has tuned kernels, and the same accumulator as gpuprims.
#ifndef BENCH_PEERS_CUB_DISPATCH_CUH_
#define BENCH_PEERS_CUB_DISPATCH_CUH_

#include <cuda/functional>
#include <cuda/std/functional>
#include <limits>
#include <type_traits>

#include "bench/harness/types.cuh"
#include "bench/peers/cub.h"

namespace peer {

inline bool is_f32_sum(const peer_call &call) {
  return call.op == PEER_SUM && call.in_type == PEER_F32 && call.out_type == PEER_F32;
}

template <class In, class Out, class Visit>
cudaError_t with_functor(const peer_call &call, int op, Visit visit) {
  const auto *in = static_cast<const In *>(call.in);
  auto *out = static_cast<Out *>(call.out);
  using A = accumulator<Out>;
  if (op == PEER_SUM) return visit(in, out, cuda::std::plus<A>{}, A{0});
  if constexpr (std::is_same_v<In, Out>) {
    if (op == PEER_PROD) return visit(in, out, cuda::std::multiplies<A>{}, A{1});
    if constexpr (std::is_integral_v<A>) {
      if (op == PEER_AND) return visit(in, out, cuda::std::bit_and<A>{}, static_cast<A>(~A{0}));
      if (op == PEER_OR) return visit(in, out, cuda::std::bit_or<A>{}, A{0});
      if (op == PEER_XOR) return visit(in, out, cuda::std::bit_xor<A>{}, A{0});
    }
  }
  return cudaErrorNotSupported;
}

template <class T, class Visit>
cudaError_t with_extremum(const peer_call &call, Visit visit) {
  const auto *in = static_cast<const T *>(call.in);
  auto *out = static_cast<T *>(call.out);
  using A = accumulator<T>;
  using limits = std::numeric_limits<A>;
  const A highest = limits::has_infinity ? limits::infinity() : limits::max();
  const A lowest = limits::has_infinity ? static_cast<A>(-highest) : limits::lowest();
  return call.op == PEER_MIN ? visit(in, out, cuda::minimum<A>{}, highest)
                             : visit(in, out, cuda::maximum<A>{}, lowest);
}

// visit(in, out, functor, identity) with typed pointers.
template <class Visit>
cudaError_t with_operator(const peer_call &call, Visit visit) {
  return with_type(call.in_type, [&](auto item) {
    using T = decltype(item);
    if (call.op == PEER_MIN || call.op == PEER_MAX) return with_extremum<T>(call, visit);
    if constexpr (std::is_integral_v<T>) {
      using U = std::make_unsigned_t<T>;  // the same bits, and wrapping is defined
      if (call.out_type == call.in_type) return with_functor<U, U>(call, call.op, visit);
      if constexpr (sizeof(T) < 4) {
        if (call.out_type <= PEER_U32) return with_functor<T, uint32_t>(call, PEER_SUM, visit);
      }
      if constexpr (sizeof(T) < 8) return with_functor<T, uint64_t>(call, PEER_SUM, visit);
      return cudaErrorNotSupported;
    } else {
      if (call.out_type == call.in_type) return with_functor<T, T>(call, call.op, visit);
      using wider = std::conditional_t<is_half<T>, float, double>;
      return with_functor<T, wider>(call, PEER_SUM, visit);
    }
  });
}

}  // namespace peer

#endif  // BENCH_PEERS_CUB_DISPATCH_CUH_
