// The C++ type of each of peer.h's numbered types.
#ifndef BENCH_HARNESS_TYPES_CUH_
#define BENCH_HARNESS_TYPES_CUH_

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "bench/harness/peer.h"

namespace peer {

template <class T>
constexpr bool is_half = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
using accumulator = std::conditional_t<is_half<T>, float, T>;

// Returns visit(T{}), where T is the C++ type of `type`.
template <class Visit>
cudaError_t with_type(int type, Visit visit) {
  switch (type) {
    case PEER_I8: return visit(int8_t{});
    case PEER_U8: return visit(uint8_t{});
    case PEER_I16: return visit(int16_t{});
    case PEER_U16: return visit(uint16_t{});
    case PEER_I32: return visit(int32_t{});
    case PEER_U32: return visit(uint32_t{});
    case PEER_I64: return visit(int64_t{});
    case PEER_U64: return visit(uint64_t{});
    case PEER_F16: return visit(__half{});
    case PEER_BF16: return visit(__nv_bfloat16{});
    case PEER_F32: return visit(float{});
    case PEER_F64: return visit(double{});
    default: return cudaErrorNotSupported;
  }
}

}  // namespace peer

#endif  // BENCH_HARNESS_TYPES_CUH_
