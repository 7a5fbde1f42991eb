// Norms and dot products. They add in f64, where the product of two narrower floats is exact, and
// neither overflows nor underflows.
#ifndef PRIMITIVES_OPERATORS_NORMS_CUH_
#define PRIMITIVES_OPERATORS_NORMS_CUH_

#include "primitives/operators/statistic.cuh"

namespace gpuprims::internal {

// GPU_SUM_ABS, GPU_SUM_SQUARES, GPU_NORM of narrower floats than f64, and GPU_SUM with GPU_WIDE.
struct sum_of_terms : sum<double>, statistic_defaults {
  static constexpr bool adds = true;
  using result = double;

  template <class A>
  static __device__ double add(const gp_source &source, double total, A number) {
    const double term = source.op == GPU_SUM ? number : magnitude_of(number);
    return fma(term, source.op == GPU_SUM_SQUARES || source.op == GPU_NORM ? term : 1, total);
  }

  template <class A>
  static __device__ double of(const gp_source &source, A number) {
    return add(source, identity(), number);
  }

  static __device__ double finish(const gp_sink &sink, double total) {
    if (sink.op == GPU_SUM) return total;
    total += 0;  // it is -0 if every item was skipped
    return sink.op == GPU_NORM ? sqrt(total) : total;
  }

  static __device__ double resume(const gp_sink &, double init) { return init; }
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

// GPU_NORM of f64, by Blue's method: very large and very small numbers are scaled by a power of
// two, and their squares are kept apart.
struct scaled_squares : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, resumes = false;
  static constexpr double kUp = 0x1p600, kDown = 0x1p-600;
  using result = double;

  struct value {
    double small, medium, large;
  };

  static __device__ value identity() { return {}; }

  static __device__ value combine(const value &a, const value &b) {
    return {a.small + b.small, a.medium + b.medium, a.large + b.large};
  }

  static __device__ value add(const gp_source &, value total, double number) {
    const bool is_small = fabs(number) < 0x1p-400;
    const bool is_medium = !is_small & (fabs(number) < 0x1p400);
    const double scaled = number * (is_small ? kUp : kDown);
    if (is_small) total.small = fma(scaled, scaled, total.small);
    if (is_medium) total.medium = fma(number, number, total.medium);
    if (!is_small & !is_medium) total.large = fma(scaled, scaled, total.large);
    return total;
  }

  static __device__ value of(const gp_source &source, double number) {
    return add(source, {}, number);
  }

  // The next sum down is all that can matter to the highest.
  static __device__ double finish(const gp_sink &, const value &sums) {
    const bool has_large = sums.large != 0;
    const bool has_medium = sums.medium != 0;
    const double highest = has_large ? sums.large : has_medium ? sums.medium : sums.small;
    const double next = has_large ? sums.medium : has_medium ? sums.small : 0;
    return sqrt(highest + next * kDown * kDown) * (has_large ? kUp : has_medium ? 1 : kDown);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_NORMS_CUH_
