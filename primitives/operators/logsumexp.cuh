// GPU_LOGSUMEXP.
#ifndef PRIMITIVES_OPERATORS_LOGSUMEXP_CUH_
#define PRIMITIVES_OPERATORS_LOGSUMEXP_CUH_

#include "primitives/operators/statistic.cuh"

namespace gpuprims::internal {

constexpr float kLog2OfE = 1.44269504F, kLogOf2 = 0.693147181F;

__device__ inline float exp_of(float x) { return quick_exp2(x * kLog2OfE); }
__device__ inline double exp_of(double x) { return exp(x); }
__device__ inline float log_of(float x) { return quick_log2(x) * kLogOf2; }
__device__ inline double log_of(double x) { return log(x); }

template <class A>
struct logsumexp : monoid_defaults, statistic_defaults {
  static constexpr bool adds = true, is_slow = true;
  using result = A;
  using highest = extremum<A, false>;

  // The sum of exp(item - peak). The peak is never -infinity, as two of those have no difference.
  // If it is +infinity or NaN, it is the result.
  struct value {
    A peak, sum;
  };

  static __device__ value identity() {
    return {bits_as<A>(bits_as<bits_of<A>>(-infinity<A>()) - 1), 0};
  }

  // The lower peak of the two may be -infinity.
  static __device__ value combine(const value &a, const value &b) {
    const A factor = exp_of(-magnitude_of(a.peak - b.peak));
    return {highest::combine(a.peak, b.peak), b.peak > a.peak ? multiply_add(a.sum, factor, b.sum)
                                                              : multiply_add(b.sum, factor, a.sum)};
  }

  static __device__ value add(const gp_source &, const value &total, A number) {
    return combine(total, {number, 1});
  }

  static __device__ value of_number(A number) {
    return {highest::combine(number, identity().peak), number == -infinity<A>() ? A{0} : A{1}};
  }

  static __device__ value of(const gp_source &, A number) { return of_number(number); }
  static __device__ value resume(const gp_sink &, A init) { return of_number(init); }

  static __device__ A finish(const gp_sink &, const value &total) {
    const A if_finite = total.peak + log_of(total.sum);
    return total.peak < infinity<A>() ? if_finite : total.peak;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_LOGSUMEXP_CUH_
