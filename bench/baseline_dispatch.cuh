// Turns run-time types and operators into CUB's template arguments. CUB gets its own functors, for
// which it has tuned kernels, and the same accumulator as gpuprims.
#ifndef BENCH_BASELINE_DISPATCH_CUH_
#define BENCH_BASELINE_DISPATCH_CUH_

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cuda/functional>
#include <cuda/std/functional>
#include <limits>
#include <type_traits>

#include "bench/baseline.h"

namespace baseline {

template <class T>
constexpr bool is_half = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
using accumulator = std::conditional_t<is_half<T>, float, T>;

inline bool is_f32_sum(const baseline_call &call) {
  return call.op == BASE_SUM && call.in_type == BASE_F32 && call.out_type == BASE_F32;
}

// visit(T{}) for the C++ type of `type`.
template <class Visit>
cudaError_t with_type(int type, Visit visit) {
  switch (type) {
    case BASE_I8: return visit(int8_t{});
    case BASE_U8: return visit(uint8_t{});
    case BASE_I16: return visit(int16_t{});
    case BASE_U16: return visit(uint16_t{});
    case BASE_I32: return visit(int32_t{});
    case BASE_U32: return visit(uint32_t{});
    case BASE_I64: return visit(int64_t{});
    case BASE_U64: return visit(uint64_t{});
    case BASE_F16: return visit(__half{});
    case BASE_BF16: return visit(__nv_bfloat16{});
    case BASE_F32: return visit(float{});
    case BASE_F64: return visit(double{});
    default: return cudaErrorNotSupported;
  }
}

template <class In, class Out, class Visit>
cudaError_t with_functor(const baseline_call &call, int op, Visit visit) {
  const auto *in = static_cast<const In *>(call.in);
  auto *out = static_cast<Out *>(call.out);
  using A = accumulator<Out>;
  if (op == BASE_SUM) return visit(in, out, cuda::std::plus<A>{}, A{0});
  if constexpr (std::is_same_v<In, Out>) {
    if (op == BASE_PROD) return visit(in, out, cuda::std::multiplies<A>{}, A{1});
    if constexpr (std::is_integral_v<A>) {
      if (op == BASE_AND) return visit(in, out, cuda::std::bit_and<A>{}, static_cast<A>(~A{0}));
      if (op == BASE_OR) return visit(in, out, cuda::std::bit_or<A>{}, A{0});
      if (op == BASE_XOR) return visit(in, out, cuda::std::bit_xor<A>{}, A{0});
    }
  }
  return cudaErrorNotSupported;
}

template <class T, class Visit>
cudaError_t with_extremum(const baseline_call &call, Visit visit) {
  const auto *in = static_cast<const T *>(call.in);
  auto *out = static_cast<T *>(call.out);
  using A = accumulator<T>;
  using limits = std::numeric_limits<A>;
  const A highest = limits::has_infinity ? limits::infinity() : limits::max();
  const A lowest = limits::has_infinity ? static_cast<A>(-highest) : limits::lowest();
  return call.op == BASE_MIN ? visit(in, out, cuda::minimum<A>{}, highest)
                             : visit(in, out, cuda::maximum<A>{}, lowest);
}

// visit(in, out, functor, identity) with typed pointers.
template <class Visit>
cudaError_t with_operator(const baseline_call &call, Visit visit) {
  return with_type(call.in_type, [&](auto item) {
    using T = decltype(item);
    if (call.op == BASE_MIN || call.op == BASE_MAX) return with_extremum<T>(call, visit);
    if constexpr (std::is_integral_v<T>) {
      using U = std::make_unsigned_t<T>;  // the same bits, and wrapping is defined
      if (call.out_type == call.in_type) return with_functor<U, U>(call, call.op, visit);
      if constexpr (sizeof(T) < 4) {
        if (call.out_type <= BASE_U32) return with_functor<T, uint32_t>(call, BASE_SUM, visit);
      }
      if constexpr (sizeof(T) < 8) return with_functor<T, uint64_t>(call, BASE_SUM, visit);
      return cudaErrorNotSupported;
    } else {
      if (call.out_type == call.in_type) return with_functor<T, T>(call, call.op, visit);
      using wider = std::conditional_t<is_half<T>, float, double>;
      return with_functor<T, wider>(call, BASE_SUM, visit);
    }
  });
}

}  // namespace baseline

#endif  // BENCH_BASELINE_DISPATCH_CUH_
