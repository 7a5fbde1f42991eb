// h[i] = a[i] * h[i - 1] + b[i] looks serial, but its steps compose, so it is a scan.
#include <cmath>
#include <gpuprims.cuh>
#include <vector>

#include "examples/example.h"

struct step {
  float a, b;
};

struct then {
  using value = step;
  __device__ step identity() const { return {1, 0}; }
  __device__ step combine(step first, step second) const {
    return {second.a * first.a, second.a * first.b + second.b};
  }
};

int main() {
  constexpr size_t n = 1000000;
  std::vector<step> steps(n);
  for (size_t i = 0; i < n; ++i)
    steps[i] = {1 - static_cast<float>(i % 11) / 4096, static_cast<float>(i % 13) / 16};
  const auto *in = static_cast<const step *>(copy_to_device(steps.data(), n * sizeof(step)));
  auto *out = static_cast<step *>(allocate_managed(n * sizeof(step)));

  must(gpuprims::scan_inclusive<gpuprims::last_block>(in, out, n, then{}, nullptr));
  must_cuda(cudaDeviceSynchronize());

  // From h = 0, the composed step's b is h.
  double h = 0;
  double worst = 0;
  for (size_t i = 0; i < n; ++i) {
    h = steps[i].a * h + steps[i].b;
    const double error = std::fabs(out[i].b - h) / (h + 1);
    if (!(error <= worst)) worst = error;
  }
  printf("h ends at %.3f; the worst relative error is %.1e\n", out[n - 1].b, worst);
  return verdict(worst < 1e-4);
}
