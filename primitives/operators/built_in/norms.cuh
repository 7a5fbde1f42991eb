// Norms and dot products. Their sums are in f64, where the product of two narrower floats is exact,
// and neither overflows nor underflows.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_NORMS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_NORMS_CUH_

#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

// GPU_SUM_ABS, GPU_SUM_SQUARES, GPU_NORM of narrower floats than f64, and GPU_SUM with GPU_WIDE.
// This statistic serves GPU_MEAN of those floats too, where the host knows the count.
// gp_source.squares says whether to square each item.
struct sum_of_terms : sum<double>, statistic_defaults {
  static constexpr bool adds = true, may_square = true;
  static constexpr gpu_op usual_op = GPU_MEAN;
  using result = double;

  template <class A>
  static __device__ double add(const gp_source &source, double total, A number) {
    if (source.squares) return fma(double{number}, double{number}, total);
    return total + (source.op == GPU_SUM_ABS ? magnitude_of(number) : number);
  }

  template <class A>
  static __device__ double of(const gp_source &source, A number) {
    return add(source, identity(), number);
  }

  static __device__ double finish(const gp_sink &sink, double total) {
    if (sink.op == GPU_SUM) return total;
    if (sink.op == GPU_MEAN) return mean_of(sink, total);
    total += 0;  // The total is -0 if every item was skipped.
    return sink.op == GPU_NORM ? sqrt(total) : total;
  }

  static __device__ double resume(const gp_sink &, double init) { return init; }
};

template <class A>
struct largest_magnitude : extremum<A, false>, statistic_defaults {
  using result = A;

  static __device__ A of(const gp_source &, A number) { return magnitude_of(number); }
  static __device__ A finish(const gp_sink &, A largest) {
    return largest == -infinity<A>() ? 0 : largest;
  }
  static __device__ A resume(const gp_sink &, A init) { return init; }
};

struct sum_of_products : sum<double>, statistic_defaults {
  static constexpr bool adds = true, empty_is_zero = false;
  using result = double;

  static __device__ double identity() { return 0; }

  template <class A>
  static __device__ double add(const gp_source &, double total, const pair_of<A> &numbers) {
    return fma(double{numbers.first}, double{numbers.second}, total);
  }

  template <class A>
  static __device__ double of(const gp_source &source, const pair_of<A> &numbers) {
    return add(source, 0, numbers);
  }

  static __device__ double finish(const gp_sink &, double total) { return total; }
  static __device__ double resume(const gp_sink &, double init) { return init; }
};

// GPU_NORM of f64. Squares are summed in units of a power of four, which follows the largest item.
struct scaled_squares : monoid_defaults, statistic_defaults {
  static constexpr bool resumes = false;
  using result = double;

#pragma pack(push, 4)  // padding would be shuffled, posted and polled too
  struct value {
    double sum;
    int exponent;  // of the unit's root, with the bias
  };
#pragma pack(pop)

  static __device__ value identity() { return {0, 1}; }

  static __device__ value combine(value a, value b) {
    const int highest = larger(a.exponent, b.exponent);
    return {fma(a.sum, power_of_two(kDoubleBias + 2 * (a.exponent - highest)),
                b.sum * power_of_two(kDoubleBias + 2 * (b.exponent - highest))),
            highest};
  }

  static __device__ value of(const gp_source &, double number) {
    const int exponent = smaller(larger(biased_exponent(number), 1), 2 * kDoubleBias - 1);
    const double scaled = number * power_of_two(2 * kDoubleBias - exponent);
    return {scaled * scaled, exponent};
  }

  static __device__ double finish(const gp_sink &, const value &total) {
    return sqrt(total.sum) * power_of_two(total.exponent);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_NORMS_CUH_
