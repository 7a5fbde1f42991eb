#include "bench/harness/gathered_views.h"
#include "bench/harness/types.cuh"

namespace {

constexpr int kThreads = 256;

__device__ size_t own_index() { return size_t{blockIdx.x} * kThreads + threadIdx.x; }
unsigned blocks_for(size_t n) { return static_cast<unsigned>((n + kThreads - 1) / kThreads); }

__global__ void gather_kernel(sampled_view view, size_t n, size_t item_bytes, const char *array,
                              char *rows, uint8_t *sectors) {
  if (own_index() >= n) return;
  auto number = static_cast<uint32_t>(own_index());
  size_t offset = view.first;
  for (const uint32_t dimensions : {view.axes, ~view.axes}) {
    for (uint32_t d = view.ndim; d-- > 0;) {
      if (!(dimensions >> d & 1)) continue;
      const auto extent = static_cast<uint32_t>(view.shape[d]);
      offset += number % extent * view.strides[d];
      number /= extent;
    }
  }
  memcpy(rows + own_index() * item_bytes, array + offset * item_bytes, item_bytes);
  if (sectors) sectors[offset * item_bytes / SECTOR_BYTES] = 1;
}

template <class T>
__global__ void forgiving_kernel(T *a, const T *b, size_t n) {
  const size_t i = own_index();
  if (i >= n) return;
  const double tolerance = sizeof(T) == 2 ? 1e-2 : sizeof(T) == 4 ? 1e-4 : 1e-9;
  const auto right = static_cast<double>(b[i]);
  if (fabs(static_cast<double>(a[i]) - right) <= tolerance * (1 + fabs(right))) a[i] = b[i];
}

}  // namespace

void gather_lines(const sampled_view *view, size_t item_bytes, const void *array, void *rows,
                  uint8_t *sectors) {
  const size_t n = count_places(view, ~0U);
  gather_kernel<<<blocks_for(n), kThreads>>>(*view, n, item_bytes, static_cast<const char *>(array),
                                             static_cast<char *>(rows), sectors);
}

void forgive_rounding(void *a, const void *b, int type, size_t n) {
  (void)peer::with_type(type, [&](auto item) {
    using T = decltype(item);
    if constexpr (!std::is_integral_v<T>)
      forgiving_kernel<<<blocks_for(n), kThreads>>>(static_cast<T *>(a), static_cast<const T *>(b),
                                                    n);
    return cudaSuccess;
  });
}
