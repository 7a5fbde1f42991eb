// A dot product, with no array of products and the result on the stack.
#include <cuda/std/functional>
#include <gpuprims.cuh>

#include "examples/example.h"

int main() {
  constexpr size_t n = 1000003;
  auto *a = static_cast<float *>(allocate_managed(n * sizeof(float)));
  auto *b = static_cast<float *>(allocate_managed(n * sizeof(float)));
  double expected = 0;
  for (size_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 3);
    expected += a[i] * b[i];
  }

  float dot = 0;
  must(gpuprims::reduce([=] __device__(size_t i) { return a[i] * b[i]; }, &dot, n,
                        gpuprims::monoid(cuda::std::plus{}, 0.0F)));

  printf("a . b = %.0f\n", dot);
  return verdict(dot == expected);
}
