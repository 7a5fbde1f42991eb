// Moves powers of two between a float and an exponent that is kept apart from the float. A product
// that is held so cannot overflow or underflow on the way. Zeros, infinities and NaN stay in the
// float.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_SCALING_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_SCALING_CUH_

#include "primitives/operators/built_in/arithmetic.cuh"

namespace gpuprims::internal {

// Where the exponent lies among the bits of an A.
template <class A>
struct exponent_field {
  static constexpr int shift = sizeof(A) == 4 ? 23 : 20;
  static constexpr int digits = sizeof(A) == 4 ? 24 : 53;
  static constexpr int bias = sizeof(A) == 4 ? 127 : kDoubleBias;

  static __device__ uint32_t word_of(A number) {
    return static_cast<uint32_t>(bits_as<bits_of<A>>(number) >> (8 * sizeof(A) - 32));
  }
  static __device__ A number_of(uint32_t word) {
    return bits_as<A>(bits_of<A>{word} << (8 * sizeof(A) - 32));
  }
};

// A number equals (the number times `factor`) times two to the `exponent`.
template <class A>
struct scaling {
  A factor;
  int exponent;
};

// The factor brings a normal number to between 2^-6 and 2^10, and a subnormal one to above 2^-58.
// To go only by the exponent's upper bits takes one instruction, and the factor is then never zero
// or infinite.
template <class A>
__device__ scaling<A> scaling_of(A number) {
  using field = exponent_field<A>;
  constexpr uint32_t upper_bits = uint32_t{2 * field::bias + 1 - 15} << field::shift;
  const uint32_t word = (~field::word_of(number) & upper_bits) | 8U << field::shift;
  return {field::number_of(word), field::bias - static_cast<int>(word >> field::shift)};
}

__device__ inline int clamped(int exponent, int most) {
  return smaller(larger(exponent, -most), most);
}

// The exponent must be that of a normal number.
template <class A>
__device__ A two_to_the(int exponent) {
  using field = exponent_field<A>;
  return field::number_of(static_cast<uint32_t>(exponent + field::bias) << field::shift);
}

// This form takes any number and exponent, at the cost of more instructions.
__device__ inline float times_two_to(float number, int exponent) {
  return ldexpf(number, exponent);
}
__device__ inline double times_two_to(double number, int exponent) {
  return ldexp(number, exponent);
}

// Returns fraction * 2^exponent + addend, for a fraction that has been scaled, or a product of two
// such fractions. A power that spans all of an A's numbers takes two factors.
template <class A>
__device__ A scale_and_add(A fraction, int exponent, A addend) {
  const int whole = clamped(exponent, exponent_field<A>::bias * 3 / 2);
  const int half = whole >> 1;
  return multiply_add(fraction * two_to_the<A>(half), two_to_the<A>(whole - half), addend);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_SCALING_CUH_
