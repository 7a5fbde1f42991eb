#include "bench/harness/kernels.h"

#include "bench/harness/types.cuh"

namespace {

constexpr int kBlocks = 2048;
constexpr int kThreads = 256;

__device__ unsigned long long tally;

__device__ size_t first_index() { return size_t{blockIdx.x} * kThreads + threadIdx.x; }
constexpr size_t kStride = size_t{kBlocks} * kThreads;

__device__ uint64_t scramble(uint64_t x) {
  for (int round = 0; round < 3; ++round) x = (x ^ x >> 29) * 0x9e3779b97f4a7c15 + 1;
  return x ^ x >> 32;
}

template <class T>
__global__ void fill_kernel(T *array, int op, size_t n, bool mirrored) {
  for (size_t i = first_index(); i < n; i += kStride) {
    const uint64_t bits = scramble(mirrored ? n - 1 - i : i);
    if constexpr (std::is_integral_v<T>) {
      array[i] = static_cast<T>(op == PEER_PROD ? bits | 1 : bits);
    } else if (op == PEER_SUM) {
      array[i] = static_cast<T>(static_cast<float>(static_cast<int>(bits % 129) - 64) / 16);
    } else if (op == PEER_PROD) {
      array[i] = static_cast<T>(bits % 2 ? 1.0F : -1.0F);
    } else {
      array[i] = static_cast<T>(static_cast<float>(static_cast<int32_t>(bits) | 1) / 65536);
    }
  }
}

template <class Bits, int precision>
__global__ void cancelling_kernel(Bits *array, size_t n, int spread) {
  constexpr int width = 8 * sizeof(Bits);
  constexpr int bias = (1 << (width - precision - 1)) - 1;
  const size_t pairs = (n - 1) / 2;
  for (size_t i = first_index(); i < n; i += kStride) {
    const bool is_second = i > pairs;
    const uint64_t bits = scramble(is_second ? i - pairs : i);
    const Bits exponent = bias - spread / 2 + scramble(bits) % spread;
    const Bits sign = (bits >> 63) ^ is_second;
    array[i] = i <= 2 * pairs ? sign << (width - 1) | exponent << (precision - 1) |
                                    bits % (Bits{1} << (precision - 1))
                              : 0;
    if (i == 0) array[i] = Bits{bias} << (precision - 1);
  }
}

template <class T>
__global__ void flags_kernel(T *array, size_t n, double chance) {
  for (size_t i = first_index(); i < n; i += kStride)
    array[i] = static_cast<T>(static_cast<double>(scramble(~i)) < chance * 0x1p64 ? 1.0F : 0.0F);
}

__global__ void below_kernel(int32_t *array, size_t n, int32_t bound) {
  for (size_t i = first_index(); i < n; i += kStride)
    array[i] = static_cast<int32_t>(scramble(i) % bound);
}

__global__ void rising_kernel(int32_t *array, size_t n) {
  for (size_t i = first_index(); i < n; i += kStride) array[i] = static_cast<int32_t>(i);
}

__global__ void keys_kernel(int32_t *keys, size_t n, const int32_t *offsets, size_t segments) {
  for (size_t i = first_index(); i < n; i += kStride) {
    size_t last_start = 0;
    for (size_t step = size_t{1} << 31; step > 0; step /= 2) {
      if (last_start + step < segments && static_cast<size_t>(offsets[last_start + step]) <= i)
        last_start += step;
    }
    keys[i] = static_cast<int32_t>(last_start);
  }
}

template <class T>
__global__ void compare_kernel(const T *a, const T *b, size_t n, bool mirrored) {
  for (size_t i = first_index(); i < n; i += kStride) {
    if (a[i] != b[mirrored ? n - 1 - i : i]) atomicAdd(&tally, 1);  // read after the kernel
  }
}

__global__ void read_kernel(const uint4 *memory, size_t n) {
  uint32_t seen = 0;
  for (size_t i = first_index(); i < n; i += kStride) seen ^= memory[i].x ^ memory[i].w;
  if (seen == 0x12345678) tally = 0;  // keeps the loads alive
}

constexpr int kCopiedByThread = 4;

__global__ void copy_kernel(uint4 *__restrict__ to, const uint4 *__restrict__ from, size_t n) {
  const size_t first = size_t{blockIdx.x} * kThreads * kCopiedByThread + threadIdx.x;
  uint4 held[kCopiedByThread] = {};
  for (size_t k = 0; k < kCopiedByThread; ++k) {
    if (first + k * kThreads < n) held[k] = from[first + k * kThreads];
  }
  for (size_t k = 0; k < kCopiedByThread; ++k) {
    if (first + k * kThreads < n) to[first + k * kThreads] = held[k];
  }
}

__global__ void empty_kernel() {}

__global__ void hold_kernel() {
  const long long end = clock64() + 40000;
  while (clock64() < end) {
  }
}

__global__ void occupy_kernel(long long clocks) {
  const long long end = clock64() + clocks;
  while (clock64() < end) __nanosleep(1000);
}

}  // namespace

void fill_random(void *array, int type, int op, size_t n, bool mirrored) {
  (void)peer::with_type(type, [&](auto item) {
    fill_kernel<<<kBlocks, kThreads>>>(static_cast<decltype(item) *>(array), op, n, mirrored);
    return cudaSuccess;
  });
}

void fill_cancelling(void *array, size_t item_bytes, size_t n, int spread) {
  if (item_bytes == 4)
    cancelling_kernel<uint32_t, 24>
        <<<kBlocks, kThreads>>>(static_cast<uint32_t *>(array), n, spread);
  if (item_bytes == 8)
    cancelling_kernel<uint64_t, 53>
        <<<kBlocks, kThreads>>>(static_cast<uint64_t *>(array), n, spread);
}

void fill_flags(void *array, int type, size_t n, double chance) {
  (void)peer::with_type(type, [&](auto item) {
    flags_kernel<<<kBlocks, kThreads>>>(static_cast<decltype(item) *>(array), n, chance);
    return cudaSuccess;
  });
}

void fill_below(int32_t *array, size_t n, int32_t bound) {
  below_kernel<<<kBlocks, kThreads>>>(array, n, bound);
}

void fill_rising(int32_t *array, size_t n) { rising_kernel<<<kBlocks, kThreads>>>(array, n); }

void fill_keys(int32_t *keys, size_t n, const int32_t *offsets, size_t segments) {
  keys_kernel<<<kBlocks, kThreads>>>(keys, n, offsets, segments);
}

size_t count_differences(const void *a, const void *b, size_t item_bytes, size_t n, bool mirrored) {
  const auto compare = [&](auto item) {
    using T = const decltype(item);
    compare_kernel<<<kBlocks, kThreads>>>(static_cast<T *>(a), static_cast<T *>(b), n, mirrored);
  };
  unsigned long long count = 0;
  if (cudaMemcpyToSymbol(tally, &count, sizeof(count)) != cudaSuccess) return n;
  if (item_bytes == 1) compare(uint8_t{});
  if (item_bytes == 2) compare(uint16_t{});
  if (item_bytes == 4) compare(uint32_t{});
  if (item_bytes == 8) compare(uint64_t{});
  return cudaMemcpyFromSymbol(&count, tally, sizeof(count)) == cudaSuccess ? count : n;
}

void read_through(const void *memory, size_t bytes, cudaStream_t stream) {
  read_kernel<<<kBlocks, kThreads, 0, stream>>>(static_cast<const uint4 *>(memory),
                                                bytes / sizeof(uint4));
}

void copy_by_kernel(void *to, const void *from, size_t bytes, cudaStream_t stream) {
  const size_t n = bytes / sizeof(uint4);
  copy_kernel<<<n / (size_t{kThreads} * kCopiedByThread) + 1, kThreads, 0, stream>>>(
      static_cast<uint4 *>(to), static_cast<const uint4 *>(from), n);
}

void launch_nothing(cudaStream_t stream) {
  cudaLaunchAttribute overlaps = {};
  overlaps.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlaps.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {1, kThreads, 0, stream, &overlaps, 1};
  (void)cudaLaunchKernelEx(&config, empty_kernel);
}

void hold(cudaStream_t stream) { hold_kernel<<<1, 1, 0, stream>>>(); }

void occupy(int threads, long long clocks, cudaStream_t stream) {
  occupy_kernel<<<threads / kThreads, kThreads, 0, stream>>>(clocks);
}
