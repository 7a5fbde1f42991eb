// The values and operators of the functor jobs, which CUB and gpuprims both use.
#ifndef BENCH_PEERS_FUNCTOR_VALUES_CUH_
#define BENCH_PEERS_FUNCTOR_VALUES_CUH_

#include <stdint.h>

struct linear_step {
  float scale, shift;
};

struct then {
  __host__ __device__ linear_step operator()(linear_step first, linear_step second) const {
    return {second.scale * first.scale, second.scale * first.shift + second.shift};
  }
};

template <class Index>
struct candidate {
  float value;
  Index index;
};

struct first_largest {
  template <class Index>
  __host__ __device__ candidate<Index> operator()(candidate<Index> a, candidate<Index> b) const {
    return b.value > a.value ? b : a;
  }
};

#endif  // BENCH_PEERS_FUNCTOR_VALUES_CUH_
