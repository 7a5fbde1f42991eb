// Checks the kernel in dot.cuh.
#include <vector>

#include "examples/dot.cuh"
#include "examples/example.h"

int main() {
  constexpr size_t n = 1000003;
  std::vector<float> a(n);
  std::vector<float> b(n);
  double expected = 0;
  for (size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 3);
    expected += a[i] * b[i];
  }
  auto *out = static_cast<float *>(allocate_managed(sizeof(float)));
  must(dot(static_cast<float *>(copy_to_device(a.data(), n * sizeof(float))),
           static_cast<float *>(copy_to_device(b.data(), n * sizeof(float))), n, out, nullptr));
  must_cuda(cudaDeviceSynchronize());
  printf("a . b = %.0f\n", *out);
  return verdict(*out == expected);
}
