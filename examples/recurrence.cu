// h[i] = a[i] * h[i - 1] + b[i] looks serial, but its steps compose, so it is a scan.
#include <cmath>
#include <gpuprims.cuh>

#include "examples/example.h"

struct step {
  float a, b;
};

// From h = 0, the b of all the steps so far is h.
gpu_status solve(const float *a, const float *b, float *h, size_t n) {
  const auto then = [] __device__(step x, step y) { return step{y.a * x.a, y.a * x.b + y.b}; };
  return gpuprims::scan_inclusive([=] __device__(size_t i) { return step{a[i], b[i]}; },
                                  [=] __device__(size_t i, step all) { h[i] = all.b; }, n,
                                  gpuprims::monoid(then, step{1, 0}));
}

int main() {
  constexpr size_t n = 1000000;
  auto *a = static_cast<float *>(allocate_managed(3 * n * sizeof(float)));
  float *b = a + n;
  float *h = b + n;
  for (size_t i = 0; i < n; ++i) {
    a[i] = 1 - static_cast<float>(i % 11) / 4096;
    b[i] = static_cast<float>(i % 13) / 16;
  }

  must(solve(a, b, h, n));
  must_cuda(cudaDeviceSynchronize());

  double expected = 0;
  double worst = 0;
  for (size_t i = 0; i < n; ++i) {
    expected = a[i] * expected + b[i];
    const double error = std::fabs(h[i] - expected) / (expected + 1);
    if (!(error <= worst)) worst = error;
  }
  printf("h ends at %.3f; the worst relative error is %.1e\n", h[n - 1], worst);
  return verdict(worst < 1e-4);
}
