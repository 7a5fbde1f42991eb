// Mean and variance in one pass, without the cancellation of summing squares.
#include <cmath>
#include <gpuprims.cuh>

#include "examples/example.h"

struct moments {
  double count, mean, squares;  // of the distances from the mean
};

int main() {
  constexpr size_t n = 1000000;
  auto *x = static_cast<float *>(allocate_managed(n * sizeof(float)));
  for (size_t i = 0; i < n; ++i) x[i] = 1e6F + static_cast<float>(i % 5);

  const auto pool = [] __device__(moments a, moments b) {
    const double count = a.count + b.count;
    const double gap = b.mean - a.mean;
    const double share = count > 0 ? b.count / count : 0;
    return moments{count, a.mean + gap * share,
                   a.squares + b.squares + gap * gap * a.count * share};
  };
  moments all = {};
  must(gpuprims::reduce([=] __device__(size_t i) { return moments{1, x[i], 0}; }, &all, n,
                        gpuprims::monoid(pool, moments{})));

  const double variance = all.squares / all.count;
  printf("mean %.3f, variance %.6f\n", all.mean, variance);
  return verdict(std::fabs(all.mean - 1000002) < 1e-6 && std::fabs(variance - 2) < 1e-6);
}
