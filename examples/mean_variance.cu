// Mean and variance in one pass, without the cancellation of summing squares.
#include <cmath>
#include <gpuprims.cuh>
#include <vector>

#include "examples/example.h"

struct moments {
  double count, mean, squares;  // of the distances from the mean
};

struct pool {
  using value = moments;
  __device__ moments identity() const { return {0, 0, 0}; }
  __device__ moments combine(moments a, moments b) const {
    const double count = a.count + b.count;
    const double gap = b.mean - a.mean;
    const double share = count > 0 ? b.count / count : 0;
    return {count, a.mean + gap * share, a.squares + b.squares + gap * gap * a.count * share};
  }
};

struct of_one {
  __device__ moments operator()(float x) const { return {1, x, 0}; }
};

int main() {
  constexpr size_t n = 1000000;
  std::vector<float> samples(n);
  for (size_t i = 0; i < n; ++i) samples[i] = 1e6F + static_cast<float>(i % 5);
  const auto *in = static_cast<const float *>(copy_to_device(samples.data(), n * sizeof(float)));
  auto *out = static_cast<moments *>(allocate_managed(sizeof(moments)));

  must(gpuprims::reduce<gpuprims::last_block>(in, out, n, pool{}, nullptr, of_one{}));
  must_cuda(cudaDeviceSynchronize());

  const double variance = out->squares / out->count;
  printf("mean %.3f, variance %.6f\n", out->mean, variance);
  return verdict(std::fabs(out->mean - 1000002) < 1e-6 && std::fabs(variance - 2) < 1e-6);
}
