// GPU_MEAN, GPU_VARIANCE, GPU_STD and GPU_MEAN_VARIANCE, in f64.
//
// A value sums its items' distances from a pivot, and their squares. The pivot is one of the items,
// so a common offset costs nothing and data that needs no rounding gets none. Of two pivots, a
// combination keeps the nearer to its mean. The squared distance of the two then grows by no more
// than a variance at each step, which bounds what the last subtraction can cancel. Unlike Welford's
// update this needs no division, and the rounding of a mean never enters the variance.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_MOMENTS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_MOMENTS_CUH_

#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

struct pivoted_sums {
  double count, pivot, sum, squares;
};

template <>
inline constexpr bool is_bulky<pivoted_sums> = true;

struct moments : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, resumes = false;
  template <class Item>
  static constexpr bool folds_slices_of = !is_float<Item> && sizeof(Item) < 4;
  static constexpr gpu_op pair_op = GPU_MEAN_VARIANCE;
  using result = double;

  using value = pivoted_sums;

  static __device__ value identity() { return {}; }

  static __device__ value combine(value a, value b) {
    const double apart = b.pivot - a.pivot;
    const double sum_about_a = fma(b.count, apart, a.sum + b.sum);
    const double sum_about_b = fma(a.count, -apart, a.sum + b.sum);
    const double moving_b = fma(b.count, apart, 2 * b.sum);
    const double moving_a = fma(a.count, apart, -2 * a.sum);
    const bool keeps_a =
        (b.count == 0) | ((a.count != 0) & (fabs(sum_about_a) <= fabs(sum_about_b)));
    return {a.count + b.count, keeps_a ? a.pivot : b.pivot, keeps_a ? sum_about_a : sum_about_b,
            fma(apart, keeps_a ? moving_b : moving_a, a.squares + b.squares)};
  }

  // Integers come unsigned, and the source has the sign_bit of a signed type.
  template <class A>
  static __device__ double real([[maybe_unused]] const gp_source &source, A number) {
    if constexpr (is_float<A>) {
      return number;
    } else {
      const auto extended = sign_extended(number, source.sign_bit);
      return sizeof(A) == 8 && !source.sign_bit ? static_cast<double>(number)
                                                : static_cast<double>(extended);
    }
  }

  // An infinite pivot would make the mean NaN.
  template <class A>
  static __device__ value open(const gp_source &source, value total, A number) {
    const double x = real(source, number);
    if ((total.count == 0) & is_finite(x)) total.pivot = x;
    return total;
  }

  template <class A>
  static __device__ value add(const gp_source &source, const value &total, A number) {
    const double distance = real(source, number) - total.pivot;
    return {total.count + 1, total.pivot, total.sum + distance,
            fma(distance, distance, total.squares)};
  }

  template <class A>
  static __device__ value of(const gp_source &source, A number) {
    return add(source, open(source, {}, number), number);
  }

  // A slice of narrow integers has exact sums in integers, which spares each item its conversion.
  template <class Slice>
  static __device__ value fold_slice(const gp_source &source, const Slice &slice) {
    if (slice.count <= 0) return identity();
    const auto sign = static_cast<uint32_t>(source.sign_bit);
    const auto pivot = static_cast<int32_t>(slice[0] ^ sign);
    // A slice has under 2^15 items, so neither sum overflows.
    int32_t sum = 0;
    either<sizeof(slice[0]) == 1, int32_t, int64_t> squares = 0;
    slice.template for_each<8>([&](auto number, int) {
      const int32_t distance = static_cast<int32_t>(number ^ sign) - pivot;
      sum += distance;
      squares += static_cast<decltype(squares)>(distance) * distance;
    });
    return {static_cast<double>(slice.count),
            static_cast<double>(pivot - static_cast<int32_t>(sign)), static_cast<double>(sum),
            static_cast<double>(squares)};
  }

  static __device__ double finish(const gp_sink &sink, const value &of_all) {
    if (sink.op == GPU_VARIANCE) return finish_second(sink, of_all);
    if (sink.op == GPU_STD) return sqrt(finish_second(sink, of_all));
    if (of_all.sum == 0 && of_all.count > 0) return of_all.pivot;
    return fma(of_all.pivot, of_all.count, of_all.sum) / of_all.count;
  }

  // The second result is the variance.
  static __device__ double finish_second(const gp_sink &sink, const value &of_all) {
    const double about_mean = fma(-of_all.sum, of_all.sum / of_all.count, of_all.squares);
    return (about_mean <= 0 ? 0 : about_mean) / (of_all.count - sink.is_sample);
  }
};

// GPU_MEAN of integers of up to 32 bits, where the host knows the count.
struct integer_mean : sum<uint64_t>, statistic_defaults {
  static constexpr bool resumes = false;
  static constexpr uint64_t kMostItems = INT32_MAX;  // More could overflow the sum.
  using result = double;

  template <class Item>
  static constexpr bool folds_slices_of = sizeof(Item) < 4;

  // A slice has under 2^15 items, so narrow ones add up in 32 bits.
  template <class Slice>
  static __device__ uint64_t fold_slice(const gp_source &source, const Slice &slice) {
    int32_t total = 0;
    slice.template for_each<8>(
        [&](auto number, int) { total += sign_extended(number, source.sign_bit); });
    return int64_t{total};
  }

  static __device__ uint64_t of(const gp_source &source, uint32_t number) {
    return sign_extended(number, source.sign_bit);
  }

  static __device__ double finish(const gp_sink &sink, uint64_t total) {
    return mean_of(sink, static_cast<double>(static_cast<int64_t>(total)));
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_MOMENTS_CUH_
