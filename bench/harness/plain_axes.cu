// A thread takes a stretch of one line. A first launch leaves each stretch's total, and a second
// starts each from the totals before it.
#include "bench/harness/plain_axes.h"
#include "bench/harness/types.cuh"

namespace {

constexpr size_t kStretch = 8192;

template <class A>
struct running {
  A value;
  int64_t index;  // -1 before the first item

  __device__ void add(int op, running next) {
    if (index >= 0 && op == PEER_SUM) {
      value = static_cast<A>(value + next.value);
    } else if (index < 0 || (op == PEER_MAX ? next.value > value : next.value < value)) {
      *this = next;
    }
  }
};

struct job {
  dense_view view;
  int op;
  bool scans;
  size_t length, lines, stretches;
};

template <class T, class A>
__global__ void plain_kernel(job j, bool is_final, const T *in, running<A> *totals, T *out,
                             int64_t *indices) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t line = thread % j.lines;
  const size_t stretch = thread / j.lines;
  if (stretch >= j.stretches - !is_final) return;
  if (is_final && !j.scans && stretch + 1 < j.stretches) return;

  const dense_view &v = j.view;
  running<A> total = {A{}, -1};
  for (size_t earlier = 0; is_final && earlier < stretch; ++earlier)
    total.add(j.op, totals[earlier * j.lines + line]);
  for (size_t i = stretch * kStretch; i < min(j.length, (stretch + 1) * kStretch); ++i) {
    const size_t at =
        ((i / v.length * v.outer + line / v.inner) * v.length + i % v.length) * v.inner +
        line % v.inner;
    total.add(j.op, {static_cast<A>(in[at]), static_cast<int64_t>(i)});
    if (is_final && j.scans) out[at] = static_cast<T>(total.value);
  }
  if (!is_final) totals[thread] = total;
  if (is_final && !j.scans) out[line] = static_cast<T>(total.value);
  if (is_final && indices) indices[line] = total.index;
}

}  // namespace

cudaError_t work_plainly(dense_view view, int type, int op, bool scans, const void *in, void *out,
                         int64_t *indices) {
  const size_t length = view.pieces * view.length;
  const job j = {view, op, scans, length, view.outer * view.inner, (length - 1) / kStretch + 1};
  return peer::with_type(type, [&](auto item) {
    using T = decltype(item);
    running<peer::accumulator<T>> *totals = nullptr;
    const cudaError_t error =
        cudaMallocAsync(&totals, ((j.stretches - 1) * j.lines + 1) * sizeof(*totals), nullptr);
    if (error != cudaSuccess) return error;
    for (const bool is_final : {false, true}) {
      plain_kernel<<<(j.lines * j.stretches + 63) / 64, 64>>>(
          j, is_final, static_cast<const T *>(in), totals, static_cast<T *>(out), indices);
    }
    return cudaFreeAsync(totals, nullptr);
  });
}
