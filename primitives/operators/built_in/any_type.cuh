// Numbers whose gpu_type is known only at run time. Such a number travels as the low bytes of a
// word.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_ANY_TYPE_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_ANY_TYPE_CUH_

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "catalog_list.h"
#include "primitives/operators/built_in/arithmetic.cuh"

namespace gpuprims::internal {

__host__ __device__ inline unsigned bytes_in(unsigned type) {
#define GP_DIGIT(constant, kind, bytes, precision) | uint64_t{bytes} << 4 * (constant)
  constexpr uint64_t of_each = 0 GP_FOR_EACH_TYPE(GP_DIGIT);  // a hexadecimal digit for each type
#undef GP_DIGIT
  return of_each >> 4 * type & 15;
}

__device__ inline uint64_t read_number(const void *array, uint64_t at, unsigned type) {
  const unsigned bytes = bytes_in(type);
  const void *from = static_cast<const char *>(array) + static_cast<int64_t>(at) * bytes;
  uint64_t bits = 0;
  if (bytes == 1) bits = *static_cast<const uint8_t *>(from);
  if (bytes == 2) bits = *static_cast<const uint16_t *>(from);
  if (bytes == 4) bits = *static_cast<const uint32_t *>(from);
  if (bytes == 8) bits = *static_cast<const uint64_t *>(from);
  return bits;
}

__device__ inline bool has_sign_to_extend(unsigned type) {
  return type == GPU_I8 || type == GPU_I16 || type == GPU_I32;
}

// Reads the number as a float of Number's type, or else as an integer with its sign extended.
template <class Number>
__device__ Number decoded(uint64_t bits, unsigned type) {
  if constexpr (is_float<Number>) {
    const float narrow = type == GPU_F16 ? static_cast<float>(bits_as<__half>(bits))
                                         : bits_as<float>(bits << (type == GPU_BF16 ? 16 : 0));
    return type == GPU_F64 ? static_cast<Number>(bits_as<double>(bits)) : narrow;
  } else {
    const uint64_t sign = uint64_t{has_sign_to_extend(type)} << (8 * bytes_in(type) - 1);
    return (bits ^ sign) - sign;
  }
}

// Returns use(a zero of the type that holds a Number as `type`). An integer needs only the size.
template <class Number, class Use>
__device__ auto with_type(unsigned type, Use use) {
  if constexpr (is_float<Number>) {
    if (type == GPU_F32) return use(float{});
    if (type == GPU_BF16) return use(__nv_bfloat16{});
    if (type == GPU_F16) return use(__half{});
    return use(double{});
  } else {
    const unsigned bytes = bytes_in(type);
    if (bytes == 1) return use(uint8_t{});
    if (bytes == 2) return use(uint16_t{});
    if (bytes == 4) return use(uint32_t{});
    return use(uint64_t{});
  }
}

__device__ inline void write_number(void *array, uint64_t at, unsigned type, uint64_t bits) {
  with_type<uint64_t>(type, [&](auto zero) {
    static_cast<decltype(zero) *>(array)[static_cast<int64_t>(at)] = bits;
  });
}

template <class Number>
__device__ uint64_t encoded(Number number, [[maybe_unused]] unsigned type) {
  if constexpr (is_float<Number>) {
    return with_type<Number>(
        type, [&](auto zero) { return bits_as<uint64_t>(static_cast<decltype(zero)>(number)); });
  } else {
    return number;
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_ANY_TYPE_CUH_
