// GPU_PROD of floats. The exponent is kept apart, so only a result can overflow or underflow.
//
// The fraction has twice the items' precision. In the items' own precision, a tree of factors near
// one would drop the same tiny term at every step, and drift a hundred times further than a serial
// loop does.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_PRODUCTS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_PRODUCTS_CUH_

#include "primitives/operators/built_in/scaling.cuh"
#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

// An exponent of `high` * 2^24 + `low`. One number would take 64 bits, but a slice of items only
// adds to `low`.
struct long_exponent {
  static constexpr int kHighBit = 24;
  int32_t low, high;

  __device__ long_exponent operator+(int more) const { return {low + more, high}; }

  __device__ long_exponent operator+(const long_exponent &other) const {
    const int32_t sum = low + other.low;
    const int32_t carry = (sum + (1 << (kHighBit - 1))) >> kHighBit;
    return {sum - carry * (1 << kHighBit), high + other.high + carry};
  }

  // Returns the exponent. For an exponent that is far out of any float's range, it returns another
  // that is out of range too.
  __device__ int saturated() const { return low + clamped(high, 2) * (1 << kHighBit); }
};

struct scaled_number {
  double fraction;
  long_exponent exponent;
};

template <>
inline constexpr bool is_scaled<scaled_number> = true;

// A scan's product so far, for outputs narrower than f64. The fraction is rescaled only once it has
// drifted far from one, so most items leave the exponent and its power as they are.
struct running_product {
  static constexpr unsigned kMostDrift = 256;
  double fraction;
  // `power` is two to the exponent, or a nearer power if no drift could bring the product into
  // range.
  double power;
  int exponent;

  static __device__ running_product of(double fraction, int exponent) {
    return {fraction, two_to_the<double>(clamped(exponent, 2 * kMostDrift)), exponent};
  }

  __device__ running_product times(double number) const {
    using field = exponent_field<double>;
    const double product = fraction * number;
    // Doubling the word drops its sign.
    const uint32_t above_lowest =
        2 * field::word_of(product) - (2 * (kDoubleBias - kMostDrift) << field::shift);
    if (usually(above_lowest < 4 * kMostDrift << field::shift)) return {product, power, exponent};
    const auto by = scaling_of(product);
    return of(product * by.factor, exponent + by.exponent);
  }
};

// Four items narrower than f64 are within 2^596 of one, so a fraction need be rescaled only once
// for them all. Rescaling is exact, so the bits do not depend on when it is done.
template <class Op>
struct scaled_product_folder : plain_folder<Op> {
  template <class Item, int count, class Where>
  __device__ void add(const Op &op, const Item (&items)[count], int first, Where where) {
    scaled_number &product = this->so_far;
    GP_UNROLL
    for (int i = 0; i < count; ++i) {
      product.fraction *= op.source.number_of(items[i], where(first + i));
      if (i % 4 == 3 || i == count - 1) product = Op::rescaled(product.fraction, product.exponent);
    }
  }
};

// A product of items narrower than f64. The output can be f64 only if `may_give_f64`.
template <bool may_give_f64>
struct narrow_product : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, skips_as_one = true;
  using result = double;
  using value = scaled_number;
  template <class Op>
  using folder = scaled_product_folder<Op>;

  static __device__ value rescaled(double fraction, long_exponent exponent) {
    const auto by = scaling_of(fraction);
    return {fraction * by.factor, exponent + by.exponent};
  }

  static __device__ value identity() { return {1, {}}; }

  static __device__ value combine(const value &a, const value &b) {
    return rescaled(a.fraction * b.fraction, a.exponent + b.exponent);
  }

  static __device__ value add(const gp_source &, const value &total, double number) {
    return rescaled(total.fraction * number, total.exponent);
  }

  // An item is within 2^149 of one, which combine() has room for.
  static __device__ value of(const gp_source &, double number) { return {number, {}}; }
  static __device__ value resume(const gp_sink &, double init) { return rescaled(init, {}); }

  static __device__ auto settle(const value &before) {
    if constexpr (may_give_f64) {
      return before;
    } else {
      return running_product::of(before.fraction, before.exponent.saturated());
    }
  }

  static __device__ running_product step(const gp_source &, const running_product &total,
                                         double number) {
    return total.times(number);
  }

  static __device__ double finish(const gp_sink &, const running_product &total) {
    return total.fraction * total.power;
  }

  static __device__ double finish(const gp_sink &sink, const value &total) {
    if constexpr (may_give_f64) {
      return scale_and_add(total.fraction, total.exponent.saturated(), -0.0);
    } else {
      return finish(sink, settle(total));
    }
  }
};

// The fraction is the sum of two doubles, of which the second holds the first's rounding errors.
struct scaled_pair {
  double fraction, error;
  long_exponent exponent;
};

template <>
inline constexpr bool is_bulky<scaled_pair> = true;
template <>
inline constexpr bool is_scaled<scaled_pair> = true;

struct f64_product : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, skips_as_one = true;
  using result = double;
  using value = scaled_pair;

  static __device__ value rescaled(double fraction, double error, long_exponent exponent) {
    const auto by = scaling_of(fraction);
    return {fraction * by.factor, error * by.factor, exponent + by.exponent};
  }

  static __device__ value identity() { return {1, 0, {}}; }

  static __device__ value combine(const value &a, const value &b) {
    const double rounded = a.fraction * b.fraction;
    const double lost = fma(a.fraction, b.fraction, -rounded);
    return rescaled(rounded, fma(a.fraction, b.error, fma(a.error, b.fraction, lost)),
                    a.exponent + b.exponent);
  }

  static __device__ value of_number(double number) {
    const auto by = scaling_of(number);
    return {number * by.factor, 0, {by.exponent, 0}};
  }

  static __device__ value add(const gp_source &, const value &total, double number) {
    const value item = of_number(number);
    const double rounded = total.fraction * item.fraction;
    const double lost = fma(total.fraction, item.fraction, -rounded);
    return rescaled(rounded, fma(total.error, item.fraction, lost),
                    total.exponent + item.exponent.low);
  }

  static __device__ value of(const gp_source &, double number) { return of_number(number); }
  static __device__ value resume(const gp_sink &, double init) { return of_number(init); }

  // An infinity's rounding error is NaN, and adding a zero's would change the zero's sign.
  static __device__ double finish(const gp_sink &, const value &total) {
    const bool is_ordinary = fabs(total.error) < fabs(total.fraction);
    return scale_and_add(is_ordinary ? total.fraction + total.error : total.fraction,
                         total.exponent.saturated(), -0.0);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_PRODUCTS_CUH_
