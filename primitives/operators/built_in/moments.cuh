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

// A slice of narrow integers has exact sums in integers, which spares each item its conversion. A
// signed item counts from its type's lowest number, until the total is moved to its pivot.
template <class Op>
struct narrow_moments_folder {
  using square = either<sizeof(typename Op::item) == 1, uint32_t, uint64_t>;
  uint32_t sum;
  square squares;

  template <class Slice, class Where>
  __device__ void begin(const Op &, const Slice &, Where) {
    squares = sum = 0;
  }

  template <class Item, int count, class Where>
  __device__ void add(const Op &op, const Item (&items)[count], int, Where) {
    GP_UNROLL
    for (const Item item : items) {
      const uint32_t number = item ^ static_cast<uint32_t>(op.source.sign_bit);
      sum += number;
      squares += square{number} * number;
    }
  }

  template <class Slice, class Where>
  __device__ pivoted_sums total(const Op &op, const Slice &slice, Where) const {
    if (slice.count <= 0) return {};
    const auto sign = static_cast<uint32_t>(op.source.sign_bit);
    const uint32_t pivot = slice[0] ^ sign;
    const auto distances = static_cast<int32_t>(sum - slice.count * pivot);
    return {static_cast<double>(slice.count),
            static_cast<double>(static_cast<int32_t>(pivot - sign)), static_cast<double>(distances),
            static_cast<double>(squares - pivot * (square{sum} + distances))};
  }
};

// The items need no counting unless some are skipped, so the compiler drops the running count.
template <class Op>
struct moments_folder : statistic_folder<Op> {
  template <class Slice, class Where>
  __device__ typename Op::value total(const Op &op, const Slice &slice, Where) const {
    auto sums = this->so_far;
    if (!op.source.skip_nan) sums.count = larger(slice.count, 0);
    return sums;
  }
};

struct moments : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, resumes = false;
  static constexpr gpu_op pair_op = GPU_MEAN_VARIANCE, usual_op = GPU_VARIANCE;
  using result = double;
  using value = pivoted_sums;
  template <class Op>
  using folder =
      either<is_narrow_integer<typename Op::item>, narrow_moments_folder<Op>, moments_folder<Op>>;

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

  static __device__ double finish(const gp_sink &sink, const value &of_all) {
    if (sink.op == GPU_MEAN || sink.op == GPU_MEAN_VARIANCE) {
      if (of_all.sum == 0 && of_all.count > 0) return of_all.pivot;
      return per_count(fma(of_all.pivot, of_all.count, of_all.sum), of_all.count);
    }
    const double variance = finish_second(sink, of_all);
    return sink.op == GPU_STD ? sqrt(variance) : variance;
  }

  // The second result is the variance.
  static __device__ double finish_second(const gp_sink &sink, const value &of_all) {
    const double about_mean = fma(-of_all.sum, per_count(of_all.sum, of_all.count), of_all.squares);
    return per_count(about_mean <= 0 ? 0 : about_mean, of_all.count - sink.is_sample);
  }
};

// GPU_MEAN of floats narrower than f64, which counts its items as it goes.
struct counted_mean : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, resumes = false;
  using result = double;

  template <class Op>
  using folder = moments_folder<Op>;

  struct value {
    double sum, count;
  };

  static __device__ value identity() { return {-0.0, 0}; }

  static __device__ value combine(const value &a, const value &b) {
    return {a.sum + b.sum, a.count + b.count};
  }

  static __device__ value of(const gp_source &, double number) { return {number, 1}; }

  static __device__ value add(const gp_source &source, const value &total, double number) {
    return combine(total, of(source, number));
  }

  static __device__ double finish(const gp_sink &, const value &total) {
    return per_count(total.sum, total.count);
  }
};

// GPU_MEAN of integers of up to 32 bits, where the host knows the count.
struct integer_mean : sum<uint64_t>, statistic_defaults {
  static constexpr bool resumes = false;
  static constexpr uint64_t kMostItems = INT32_MAX;  // More could overflow the sum.
  using result = double;
  template <class Op>
  using folder = narrow_or_statistic_folder<Op, narrow_sum_folder<Op>>;

  static __device__ uint64_t of(const gp_source &source, uint32_t number) {
    return sign_extended(number, source.sign_bit);
  }

  static __device__ double finish(const gp_sink &sink, uint64_t total) {
    return mean_of(sink, static_cast<double>(static_cast<int64_t>(total)));
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_MOMENTS_CUH_
