// The operators of cub_states.h, written once for CUB, the CUDA header and gpu_op_compile().
#ifndef BENCH_PEERS_WIDE_SUMS_CUH_
#define BENCH_PEERS_WIDE_SUMS_CUH_

#include "bench/peers/cub_states.h"

// A state has the sums of an item's numbers, and then those of their neighbours' products.
// NOLINTBEGIN(modernize-use-using,misc-unused-parameters,bugprone-macro-parentheses): it is C too
// clang-format off
#define WIDE_SUMS(FUNCTION, number, numbers, sum, sums)                      \
  typedef struct { number at[numbers]; } item;                               \
  typedef struct { sum at[sums]; } state, result;                            \
  typedef char params;                                                       \
  FUNCTION state identity(void) { state s = {{0}}; return s; }               \
  FUNCTION state load(item x, int64_t, const params *) {                     \
    state s;                                                                 \
    for (int k = 0; k < sums; ++k) {                                         \
      s.at[k] = x.at[k % numbers];                                           \
      if (k >= numbers) s.at[k] *= x.at[(k + 1) % numbers];                  \
    }                                                                        \
    return s;                                                                \
  }                                                                          \
  FUNCTION state combine(state a, state b) {                                 \
    for (int k = 0; k < sums; ++k) a.at[k] += b.at[k];                       \
    return a;                                                                \
  }                                                                          \
  FUNCTION result finish(state s, const params *) { return s; }
// clang-format on

template <class Number, int numbers, class Sum, int sums>
struct wide_sums {
  WIDE_SUMS(static __host__ __device__, Number, numbers, Sum, sums)
  // NOLINTEND(modernize-use-using,misc-unused-parameters,bugprone-macro-parentheses)

  struct transform {
    __host__ __device__ state operator()(const item &x) const { return load(x, 0, nullptr); }
  };

  struct add {
    __host__ __device__ state operator()(const state &a, const state &b) const {
      return combine(a, b);
    }
  };
};

// Returns visit(the wide_sums of that number).
template <class Visit>
auto with_wide_sums(int job, Visit visit) {
#define VISIT(...) \
  if (job-- == 0) return visit(wide_sums<__VA_ARGS__>{});
  FOR_EACH_WIDE_STATE(VISIT)
#undef VISIT
  __builtin_unreachable();
}

#endif  // BENCH_PEERS_WIDE_SUMS_CUH_
