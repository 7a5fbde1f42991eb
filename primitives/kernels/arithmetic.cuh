// The arithmetic behind each gpu_op, on accumulators. An identity is that of the output type T.
#ifndef PRIMITIVES_KERNELS_ARITHMETIC_CUH_
#define PRIMITIVES_KERNELS_ARITHMETIC_CUH_

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <limits>
#include <type_traits>

#include "primitives/device/warp.cuh"
#include "primitives/gpuprims.h"

namespace gpuprims::internal {

template <class T>
constexpr bool is_float = !std::is_integral_v<T>;

template <class T>
using bits_of = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// At least 32 bits: floats need the precision, and narrow integers would only cost masking.
template <class T>
using accumulator = std::conditional_t<
    sizeof(T) >= 4, T,
    std::conditional_t<is_float<T>, float,
                       std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>>;

template <class T>
__device__ bool is_nan(T value) {
  if constexpr (is_float<T>) return value != value;  // NOLINT(misc-redundant-expression)
  return false;
}

template <class T>
__device__ bool same_bits(T a, T b) {
  return bits_as<bits_of<T>>(a) == bits_as<bits_of<T>>(b);
}

// Sums and products of integers use unsigned types, so they wrap.
struct sum {
  template <class T>
  static constexpr accumulator<T> identity = -accumulator<T>{0};  // x + -0 is x, even for x = -0

  template <class T>
  static __device__ T apply(T a, T b) {
    return a + b;
  }
};

// A float sum under GPU_SKIP_NAN must tell "every item was skipped" (+0) from "only -0" (-0), so
// its identity is a marker: a signalling NaN, which no addition returns.
struct sum_of_present {
  template <class T>
  static constexpr bits_of<T> absent = sizeof(T) == 8 ? 0x7ff0000000000001 : 0x7f800001;

  template <class T>
  static __device__ bool is_absent(T value) {
    return bits_as<bits_of<T>>(value) == absent<T>;
  }

  template <class T>
  static __device__ T apply(T a, T b) {
    return is_absent(a) ? b : is_absent(b) ? a : a + b;
  }
};

struct product {
  template <class T>
  static constexpr accumulator<T> identity = 1;

  template <class T>
  static __device__ T apply(T a, T b) {
    return a * b;
  }
};

template <bool is_min>
struct extremum {
  template <class T>
  using limits = std::numeric_limits<std::conditional_t<is_float<T>, accumulator<T>, T>>;

  template <class T>
  static constexpr accumulator<T> identity =
      is_float<T> ? (is_min ? limits<T>::infinity() : -limits<T>::infinity())
                  : (is_min ? limits<T>::max() : limits<T>::lowest());

  template <class T>
  static __device__ T apply(T a, T b) {
    if constexpr (!is_float<T>) {
      return is_min ? smaller(a, b) : larger(a, b);
    } else if constexpr (sizeof(T) == 4 && kHasNanMinMax) {
      return is_min ? nan_min(a, b) : nan_max(a, b);
    } else {
      // When neither wins they are equal or one is NaN. ORing their bits keeps a NaN and prefers
      // -0; with the signs flipped around it, +0.
      constexpr bits_of<T> flip = is_min ? 0 : bits_of<T>{1} << (8 * sizeof(T) - 1);
      const T tie =
          bits_as<T>(((bits_as<bits_of<T>>(a) ^ flip) | (bits_as<bits_of<T>>(b) ^ flip)) ^ flip);
      return a < b ? (is_min ? a : b) : b < a ? (is_min ? b : a) : tie;
    }
  }
};

using minimum = extremum<true>;
using maximum = extremum<false>;

template <gpu_op op>
struct bitwise {
  template <class T>
  static constexpr accumulator<T> identity = op == GPU_AND ? ~accumulator<T>{0} : 0;

  template <class T>
  static __device__ T apply(T a, T b) {
    return op == GPU_AND ? a & b : op == GPU_OR ? a | b : a ^ b;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KERNELS_ARITHMETIC_CUH_
