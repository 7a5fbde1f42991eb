// Steps of a recurrence, which together take y to scale * y + shift.
//
// A serial loop forms neither term, so neither may overflow by itself. An infinite scale would turn
// a y of zero into NaN, and a scale that had vanished would turn an infinite y into NaN. Two terms
// that had overflowed to opposite infinities would give NaN where the loop has the larger term's
// sign.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_AFFINE_STEPS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_AFFINE_STEPS_CUH_

#include "primitives/operators/built_in/scaling.cuh"

namespace gpuprims::internal {

// The scale is fraction * 2^exponent. Steps are *ordinary* unless they hold packed extreme_steps.
template <class A>
struct affine_steps {
  A fraction, shift;
  int32_t exponent;

  static __device__ affine_steps rescaled(A fraction, A shift, int32_t exponent) {
    const auto by = scaling_of(fraction);
    return {fraction * by.factor, shift, exponent + by.exponent};
  }

  // The steps must be ordinary.
  __device__ A applied_to(A y) const {
    const auto by = scaling_of(y);
    return scale_and_add(y * by.factor * fraction, exponent + by.exponent, shift);
  }
};

template <class A>
inline constexpr bool is_scaled<affine_steps<A>> = true;
template <>
inline constexpr bool is_bulky<affine_steps<double>> = true;

// A scale of half this exponent has long since taken a serial loop's y to infinity for good, and a
// scale of minus half this exponent has taken y to zero. So an exponent sticks here, and cannot
// wrap.
constexpr int32_t kLastExponent = 1 << 14;

// Steps whose exponent has stuck, or whose shift stands for shift * 2^excess.
template <class A>
struct extreme_steps {
  A fraction, shift;
  int32_t exponent, excess;

  // Packed, the exponent and the excess share a word. The word is too high for any ordinary
  // exponent to cancel.
  static constexpr int32_t kPacked = 1 << 29, kExcessShift = 16;
  // The excess of steps that take any y to an infinity. Their two terms only decide its sign.
  static constexpr int32_t kDiverged = kLastExponent / 4;

  static __device__ extreme_steps of(const affine_steps<A> &steps) {
    const int32_t word = steps.exponent;
    return {steps.fraction, steps.shift,
            word < kPacked ? word : word % (1 << kExcessShift) - kLastExponent,
            larger(word - kPacked, 0) >> kExcessShift};
  }

  static __device__ affine_steps<A> packed(A fraction, A shift, int32_t exponent, int32_t excess) {
    auto steps = affine_steps<A>::rescaled(fraction, shift, exponent);
    if (excess == 0 && steps.exponent < kLastExponent / 2) return steps;
    steps.exponent =
        kPacked + (excess << kExcessShift) + kLastExponent + clamped(steps.exponent, kLastExponent);
    return steps;
  }

  __device__ int32_t exponent_with(int32_t more) const {
    const bool has_stuck = exponent <= -kLastExponent / 2 || exponent >= kLastExponent / 2;
    return has_stuck ? exponent : exponent + more;
  }

  // An infinite y only has its sign changed, unless a step makes it NaN.
  __device__ affine_steps<A> diverged_then(const extreme_steps &later) const {
    const A sign = later.fraction > 0 ? 1 : later.fraction < 0 ? -1 : A{NAN};
    return packed(fraction * sign, shift * sign + (is_finite(later.shift) ? 0 : later.shift),
                  exponent, kDiverged);
  }

  __device__ affine_steps<A> then(extreme_steps later) const {
    if (excess == kDiverged) return diverged_then(later);
    // An infinite factor acts as a huge one, except on a y that may be zero.
    const A given = later.fraction;
    if (magnitude_of(given) == infinity<A>())
      later = {given > 0 ? A{1} : A{-1}, later.shift, kLastExponent, later.excess};
    const A product = fraction * (shift == 0 ? given : later.fraction);

    // Both terms of the new shift, and their sum, are in range once their exponents are `lower` by
    // this much. The term's two fractions may come to 2^20, so it gets 24 bits of room.
    const int32_t of_term = excess + scaling_of(shift).exponent + later.exponent;
    const bool has_term = shift != 0 && later.fraction != 0;
    const int32_t lower =
        larger(later.excess + 1, has_term ? of_term + 24 - exponent_field<A>::bias : 0);
    const affine_steps<A> lowered = {later.fraction,
                                     times_two_to(later.shift, later.excess - lower),
                                     later.exponent + excess - lower};
    const A sum = lowered.applied_to(shift);

    const A whole = times_two_to(sum, lower);
    if (is_finite(whole) || !is_finite(sum))
      return packed(product, whole, exponent_with(later.exponent), 0);
    // For as many more powers of two as an A has digits, a y may yet cancel some of the shift.
    if (is_finite(times_two_to(sum, lower - exponent_field<A>::digits)))
      return packed(product, sum, exponent_with(later.exponent), lower);
    return packed(product, sum, exponent_with(later.exponent - lower + kDiverged), kDiverged);
  }
};

// Inline, these rare cases would lengthen the code that a short call has to fetch.
template <class A>
__device__ GP_NO_INLINE affine_steps<A> compose_extremes(affine_steps<A> a, affine_steps<A> b) {
  return extreme_steps<A>::of(a).then(extreme_steps<A>::of(b));
}

// The exponent has a floor, so that it cannot wrap. No tree is deep enough to bring an exponent
// back from the floor.
template <class A>
__device__ affine_steps<A> compose(const affine_steps<A> &a, const affine_steps<A> &b) {
  const A shift = b.applied_to(a.shift);
  const int32_t exponent = larger(a.exponent + b.exponent, -extreme_steps<A>::kPacked / 2);
  if (!usually(is_finite(shift) & (exponent < kLastExponent / 2))) return compose_extremes(a, b);
  return affine_steps<A>::rescaled(a.fraction * b.fraction, shift, exponent);
}

// Returns what the steps make of a y of zero. A fraction is infinite only if an infinite factor met
// the zero, and the result is then NaN.
template <class A>
__device__ A applied_to_zero(const affine_steps<A> &steps) {
  return scale_and_add(steps.shift, extreme_steps<A>::of(steps).excess,
                       magnitude_of(steps.fraction) * -A{0});
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_AFFINE_STEPS_CUH_
