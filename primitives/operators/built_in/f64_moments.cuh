// Means and variances of f64 items, whose sums and squares have no wider type to go to. Only a
// result can overflow or underflow.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_F64_MOMENTS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_F64_MOMENTS_CUH_

#include "primitives/operators/built_in/moments.cuh"

namespace gpuprims::internal {

// GPU_MEAN, where the host knows the count. A second sum, in large units, serves if the first
// overflows. What the second sum loses of tiny items is then far below the rounding of the large
// items.
struct f64_mean : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, resumes = false, may_skip = false;
  static constexpr double kUnit = 0x1p64;
  using result = double;

  struct value {
    double sum, in_units;
  };

  static __device__ value identity() { return {-0.0, -0.0}; }

  static __device__ value combine(const value &a, const value &b) {
    return {a.sum + b.sum, a.in_units + b.in_units};
  }

  static __device__ value add(const gp_source &, const value &total, double number) {
    return {total.sum + number, fma(number, 1 / kUnit, total.in_units)};
  }

  static __device__ value of(const gp_source &, double number) {
    return {number, number * (1 / kUnit)};
  }

  static __device__ double finish(const gp_sink &sink, const value &total) {
    const bool fits = is_finite(total.sum);
    return (fits ? total.sum : total.in_units) / static_cast<double>(sink.count) *
           (fits ? 1 : kUnit);
  }
};

// The `moments` of items that are first multiplied by 2^600 if they are all tiny, or by 2^-600 if
// any is huge. The scaling keeps the largest item's square far from both ends of f64.
//
// A scaled value has a negative count, with a half added if its items are huge; a fifth member
// would halve the blocks on an SM. So a value of ordinary items is a plain value of `moments`, and
// is worked on as one.
struct f64_moments : moments {
  static constexpr bool may_hasten = true;
  enum range { kTiny = -1, kOrdinary = 0, kHuge = 1 };
  static constexpr int kRangeStep = 600, kLowestOrdinary = -400, kLowestHuge = 450;
  template <class Op>
  using folder = statistic_folder<Op>;

  static __device__ bool is_ordinary(const value &total) {
    return static_cast<int32_t>(bits_as<uint64_t>(total.count) >> 32) >= 0;
  }

  static __device__ bool is_ordinary(double number) {
    const unsigned above_lowest = biased_exponent(number) - kDoubleBias - kLowestOrdinary;
    return (above_lowest < kLowestHuge - kLowestOrdinary) | (number == 0);
  }

  static __device__ int range_of(const value &total) {
    return is_ordinary(total) ? kOrdinary : trunc(total.count) == total.count ? kTiny : kHuge;
  }

  // Returns the lowest range that holds a value's items. Any range holds items that are all zero.
  static __device__ int range_needed(const value &total) {
    return total.pivot == 0 && total.squares == 0 ? kTiny : range_of(total);
  }

  // What a number is multiplied by, to take it from one range to another.
  static __device__ double factor_between(int from, int to) {
    return power_of_two(kDoubleBias + kRangeStep * (from - to));
  }

  // Returns a value's sums in `range`, with their plain count. The range is no lower than the value
  // needs.
  static __device__ value sums_in(int range, const value &total) {
    const double factor = factor_between(smaller(range_of(total), range), range);
    return {trunc(fabs(total.count)), total.pivot * factor, total.sum * factor,
            total.squares * factor * factor};
  }

  static __device__ value marked(int range, value sums) {
    if (range != kOrdinary) sums.count = -(sums.count + (range == kHuge ? 0.5 : 0));
    return sums;
  }

  static __device__ value combine(const value &a, const value &b) {
    if (usually(is_ordinary(a) & is_ordinary(b))) return moments::combine(a, b);
    return combine_rare(a, b);
  }

  // Inline, the rare cases would lengthen the code that a short call has to fetch.
  static __device__ GP_NO_INLINE value combine_rare(value a, value b) {
    const int range = larger(range_needed(a), range_needed(b));
    return marked(range, moments::combine(sums_in(range, a), sums_in(range, b)));
  }

  static __device__ value append(const gp_source &source, const value &a, const value &b) {
    return source.is_hasty ? moments::combine(a, b) : combine(a, b);
  }

  static __device__ value open(const gp_source &source, const value &total, double number) {
    return source.is_hasty ? moments::open(source, total, number) : total;
  }

  static __device__ value add(const gp_source &source, value total, double number) {
    if (source.is_hasty) {  // any other number becomes NaN
      const uint64_t spoiling = is_ordinary(number) ? 0 : uint64_t{0x7ff8} << 48;
      return moments::add(source, total, bits_as<double>(bits_as<uint64_t>(number) | spoiling));
    }
    if (usually(is_ordinary(total) & is_ordinary(number))) {
      if (total.count == 0) total.pivot = number;
      return moments::add(source, total, number);
    }
    return add_rare(total, number);
  }

  static __device__ GP_NO_INLINE value add_rare(value total, double number) {
    const gp_source source = {};
    const int of_number = number != 0 && is_ordinary(number) ? kOrdinary
                          : fabs(number) < 1                 ? kTiny
                                                             : kHuge;
    const int range = larger(range_needed(total), of_number);
    number *= factor_between(kOrdinary, range);
    total = moments::open(source, sums_in(range, total), number);
    return marked(range, moments::add(source, total, number));
  }

  static __device__ value of(const gp_source &source, double number) {
    return add(source, open(source, {}, number), number);
  }

  static __device__ bool is_spoiled(const value &total) { return is_nan(total.squares); }

  static __device__ double finish(const gp_sink &sink, const value &of_all) {
    const int range = range_of(of_all);
    const double factor = factor_between(range, kOrdinary);
    return moments::finish(sink, sums_in(range, of_all)) * factor *
           (sink.op == GPU_VARIANCE ? factor : 1);
  }

  static __device__ double finish_second(const gp_sink &sink, const value &of_all) {
    const int range = range_of(of_all);
    const double factor = factor_between(range, kOrdinary);
    return moments::finish_second(sink, sums_in(range, of_all)) * factor * factor;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_F64_MOMENTS_CUH_
