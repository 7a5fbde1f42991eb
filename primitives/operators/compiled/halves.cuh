// The 16-bit floats of a caller's source, under CUDA's names. NVRTC comes without CUDA's headers.
// These numbers only hold values, and all arithmetic on them is a float's.
#ifndef PRIMITIVES_OPERATORS_COMPILED_HALVES_CUH_
#define PRIMITIVES_OPERATORS_COMPILED_HALVES_CUH_

#include "primitives/device/platform.cuh"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

// Returns a float that rounds to 16 bits as the double does. If the float is inexact, its last bit
// is set, so that it cannot pass for a tie.
__device__ inline float rounded_to_odd(double number) {
  const auto nearest = static_cast<float>(number);
  const auto bits = bits_as<uint32_t>(nearest);
  if (nearest == number || bits & 1) return nearest;
  return bits_as<float>((number > nearest) == (number > 0) ? bits + 1 : bits - 1);
}

__device__ inline uint16_t nearest_bf16(float number) {
  const auto bits = bits_as<uint32_t>(number);
  const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
  return is_nan ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

template <bool is_bf16>
struct half_float {
  uint16_t bits;

  half_float() = default;
  __device__ half_float(float number)
      : bits(is_bf16 ? nearest_bf16(number) : nearest_f16(number)) {}

  template <class Number, class = decltype(static_cast<double>(Number{}))>
  __device__ half_float(Number number) : half_float(rounded_to_odd(static_cast<double>(number))) {}

  __device__ operator float() const {
    return is_bf16 ? bits_as<float>(uint32_t{bits} << 16) : float_of_f16(bits);
  }
};

}  // namespace gpuprims::internal

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names
using __half = gpuprims::internal::half_float<false>;
using __nv_bfloat16 = gpuprims::internal::half_float<true>;
using half = __half;
using nv_bfloat16 = __nv_bfloat16;

__device__ inline float __half2float(__half number) { return number; }
__device__ inline __half __float2half(float number) { return number; }
__device__ inline float __bfloat162float(__nv_bfloat16 number) { return number; }
__device__ inline __nv_bfloat16 __float2bfloat16(float number) { return number; }
// NOLINTEND(bugprone-reserved-identifier)

#endif  // PRIMITIVES_OPERATORS_COMPILED_HALVES_CUH_
