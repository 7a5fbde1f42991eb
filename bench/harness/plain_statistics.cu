#include "bench/harness/plain_statistics.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gpuprims.h>

#include <initializer_list>

namespace {

constexpr int kBlocks = 2048;
constexpr int kThreads = 256;
constexpr size_t kStride = size_t{kBlocks} * kThreads;
constexpr size_t kItemsInShare = 1024;

__device__ unsigned long long wrong_steps;

__device__ size_t first_index() { return size_t{blockIdx.x} * kThreads + threadIdx.x; }

__device__ double number(const void *array, int type, size_t i) {
  if (type == GPU_F16) return static_cast<float>(static_cast<const __half *>(array)[i]);
  if (type == GPU_BF16) return static_cast<float>(static_cast<const __nv_bfloat16 *>(array)[i]);
  return type == GPU_F32 ? static_cast<const float *>(array)[i]
                         : static_cast<const double *>(array)[i];
}

__global__ void uniform_kernel(void *array, int type, size_t n, double low, double high) {
  for (size_t i = first_index(); i < n; i += kStride) {
    uint64_t bits = i + static_cast<uint64_t>(fabs(low) * 0x1p40);
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + 1;
    const double x = low + (high - low) * static_cast<double>(bits) * 0x1p-64;
    if (type == GPU_U8) static_cast<uint8_t *>(array)[i] = static_cast<uint8_t>(x);
    if (type == GPU_I64) static_cast<int64_t *>(array)[i] = static_cast<int64_t>(x);
    if (type == GPU_F16) static_cast<__half *>(array)[i] = x;
    if (type == GPU_BF16) static_cast<__nv_bfloat16 *>(array)[i] = x;
    if (type == GPU_F32) static_cast<float *>(array)[i] = static_cast<float>(x);
    if (type == GPU_F64) static_cast<double *>(array)[i] = x;
  }
}

// Each line has items of both signs, so zero will do to start from. Relaxed, as only the end
// counts.
__device__ void raise_magnitude(double *to, double x) {
  atomicMax(reinterpret_cast<unsigned long long *>(to), __double_as_longlong(x));
}

__global__ void sums_kernel(dense_view v, int type, const void *in, const void *second,
                            plain_sums *sums) {
  const size_t lines = v.outer * v.inner;
  const size_t items = v.pieces * v.length;
  const size_t shares = (items + kItemsInShare - 1) / kItemsInShare;
  for (size_t job = first_index(); job < lines * shares; job += kStride) {
    const size_t line = job / v.inner / shares * v.inner + job % v.inner;
    plain_sums own = {};
    for (size_t k = job / v.inner % shares; k < items; k += shares) {
      const size_t i =
          ((k / v.length * v.outer + line / v.inner) * v.length + k % v.length) * v.inner +
          line % v.inner;
      const double x = number(in, type, i);
      own = {own.sum + x,
             own.magnitudes + fabs(x),
             own.squares + x * x,
             own.products + (second ? x * number(second, type, i) : 0),
             own.exponentials + exp(x),
             own.negatives + (x < 0),
             own.nonzeros + (x != 0),
             fmin(own.lowest, x),
             fmax(own.highest, x)};
    }
    plain_sums &all = sums[line];
    for (const auto sum :
         {&plain_sums::sum, &plain_sums::magnitudes, &plain_sums::squares, &plain_sums::products,
          &plain_sums::exponentials, &plain_sums::negatives, &plain_sums::nonzeros})
      atomicAdd(&(all.*sum), own.*sum);  // relaxed too
    raise_magnitude(&all.lowest, own.lowest);
    raise_magnitude(&all.highest, own.highest);
  }
}

__global__ void steps_kernel(dense_view view, int type, int op, const void *in, const void *second,
                             const void *out) {
  const double tolerance = type == GPU_F64 ? 1e-12 : 1e-5;
  for (size_t i = first_index(); i < view.outer * view.length * view.inner; i += kStride) {
    double right = number(in, type, i);
    double scale = 1;
    if (i / view.inner % view.length > 0) {
      const double before = number(out, type, i - view.inner);
      scale += fabs(before);
      right = op == GPU_PROD        ? before * right
              : op == GPU_LOGSUMEXP ? before + log1p(exp(right - before))
                                    : right + before * (second ? number(second, type, i) : 1);
    }
    if (!(fabs(number(out, type, i) - right) <= tolerance * scale))
      atomicAdd(&wrong_steps, 1);  // relaxed
  }
}

__global__ void pair_kernel(plain_pair p) {
  const double tolerance = p.out_type == GPU_BF16 ? 5e-3 : p.out_type == GPU_F16 ? 1e-3 : 1e-5;
  const auto is_wrong = [&](int64_t output, double right) {
    return !(fabs(number(p.out, p.out_type, output) - right) <= tolerance * (1 + fabs(right)));
  };
  const int along = p.axis;
  const int across = 1 - along;
  for (auto line = static_cast<int64_t>(first_index()); line < p.shape[across]; line += kStride) {
    double total = 0;
    bool has_wrong = false;
    for (int64_t i = 0; i < p.shape[along]; ++i) {
      const double x = number(p.in, p.in_type, line * p.strides[across] + i * p.strides[along]);
      const double y = number(p.second, p.in_type,
                              line * p.second_strides[across] + i * p.second_strides[along]);
      total = p.scans ? total * y + x : total + x * y;
      if (p.scans)
        has_wrong |= is_wrong(along ? line * p.shape[1] + i : i * p.shape[1] + line, total);
    }
    if (p.scans ? has_wrong : is_wrong(line, total)) atomicAdd(&wrong_steps, 1);  // relaxed
  }
}

template <class Launch>
size_t count_wrong(Launch launch) {
  unsigned long long wrong = 0;
  (void)cudaMemcpyToSymbol(wrong_steps, &wrong, sizeof(wrong));
  launch();
  return cudaMemcpyFromSymbol(&wrong, wrong_steps, sizeof(wrong)) == cudaSuccess ? wrong : SIZE_MAX;
}

}  // namespace

void fill_uniform(void *array, int type, size_t n, double low, double high) {
  uniform_kernel<<<kBlocks, kThreads>>>(array, type, n, low, high);
}

void sum_plainly(dense_view view, int type, const void *in, const void *second, plain_sums *sums) {
  (void)cudaMemset(sums, 0, view.outer * view.inner * sizeof(*sums));
  sums_kernel<<<kBlocks, kThreads>>>(view, type, in, second, sums);
}

size_t count_wrong_steps(dense_view view, int type, int op, const void *in, const void *second,
                         const void *out) {
  return count_wrong([&] { steps_kernel<<<kBlocks, kThreads>>>(view, type, op, in, second, out); });
}

size_t count_wrong_outputs(plain_pair pair) {
  return count_wrong([&] { pair_kernel<<<kBlocks, kThreads>>>(pair); });
}
