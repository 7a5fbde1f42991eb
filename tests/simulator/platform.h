// primitives/device/platform.cuh and CUDA's built-ins, on the simulator.
#ifndef TESTS_SIMULATOR_PLATFORM_H_
#define TESTS_SIMULATOR_PLATFORM_H_

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>

#include "primitives/device/namespace.cuh"
#include "tests/simulator/simulator.h"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names
#undef __launch_bounds__
#define __launch_bounds__(...)
#define GP_UNROLL
#define GP_UNROLL_BY(times)
#define GP_NO_UNROLL
#define GP_NO_INLINE
#define threadIdx (sim_here->thread)
#define blockIdx (sim_here->block)
#define blockDim (sim_here->block_size)
#define gridDim (sim_here->grid_size)

inline void __syncthreads() { sim_sync_block(); }
inline void __threadfence() {}
inline void __syncwarp() { sim_exchange(0); }

inline uint32_t __shfl_sync(unsigned, uint32_t value, unsigned lane) {
  return sim_exchange(value)[lane % 32];
}

inline uint32_t __shfl_down_sync(unsigned, uint32_t value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return sim_exchange(value)[lane + distance < 32 ? lane + distance : lane];
}

inline uint32_t __shfl_up_sync(unsigned, uint32_t value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return sim_exchange(value)[lane >= distance ? lane - distance : lane];
}

inline uint32_t __shfl_xor_sync(unsigned, uint32_t value, unsigned lane_bits) {
  return sim_exchange(value)[(threadIdx.x ^ lane_bits) % 32];
}

inline uint32_t __ballot_sync(unsigned, bool vote) {
  const uint32_t *votes = sim_exchange(vote);
  uint32_t mask = 0;
  for (unsigned lane = 0; lane < 32; ++lane) mask |= votes[lane] << lane;
  return mask;
}

inline uint32_t __match_any_sync(unsigned, uint32_t value) {
  const uint32_t *values = sim_exchange(value);
  uint32_t mask = 0;
  for (unsigned lane = 0; lane < 32; ++lane) mask |= uint32_t{values[lane] == value} << lane;
  return mask;
}

inline bool __any_sync(unsigned lanes, bool vote) { return __ballot_sync(lanes, vote) != 0; }

template <class Word>
Word __dp4a(Word a, Word b, Word sum) {
  using byte = std::conditional_t<std::is_signed_v<Word>, int8_t, uint8_t>;
  for (int bits = 0; bits < 32; bits += 8) sum += byte(a >> bits) * byte(b >> bits);
  return sum;
}

inline int __popc(uint32_t bits) { return __builtin_popcount(bits); }
inline int __popcll(uint64_t bits) { return __builtin_popcountll(bits); }
inline int __ffs(uint32_t bits) { return __builtin_ffs(static_cast<int>(bits)); }
inline int __ffsll(int64_t bits) { return __builtin_ffsll(bits); }

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, unsigned bits) {
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> bits % 32);
}
inline uint32_t __funnelshift_l(uint32_t low, uint32_t high, unsigned bits) {
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) << bits % 32 >> 32);
}
inline uint32_t __funnelshift_rc(uint32_t low, uint32_t high, unsigned bits) {
  return bits < 32 ? __funnelshift_r(low, high, bits) : high;
}
inline uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t choices) {
  uint32_t chosen = 0;
  for (int i = 0; i < 4; ++i)
    chosen |= uint32_t{uint8_t((uint64_t{high} << 32 | low) >> 8 * (choices >> 4 * i & 7))}
              << 8 * i;
  return chosen;
}
inline int __clzll(int64_t bits) { return bits ? __builtin_clzll(bits) : 64; }
inline uint64_t __brevll(uint64_t bits) {
  uint64_t reversed = 0;
  for (int i = 0; i < 64; ++i) reversed = reversed << 1 | (bits >> i & 1);
  return reversed;
}
template <class Make>
uint32_t byte_by_byte(uint32_t a, uint32_t b, Make make) {
  uint32_t made = 0;
  for (int bits = 0; bits < 32; bits += 8)
    made |= uint32_t{static_cast<uint8_t>(make(uint8_t(a >> bits), uint8_t(b >> bits)))} << bits;
  return made;
}
inline uint32_t __vsetne4(uint32_t a, uint32_t b) {
  return byte_by_byte(a, b, std::not_equal_to{});
}
inline uint32_t __vsetleu4(uint32_t a, uint32_t b) { return byte_by_byte(a, b, std::less_equal{}); }
inline uint32_t __vsub4(uint32_t a, uint32_t b) { return byte_by_byte(a, b, std::minus{}); }
// NOLINTEND(bugprone-reserved-identifier)

inline uint32_t atomicInc(uint32_t *counter, uint32_t wrap_after) {
  sim_yield();
  return std::exchange(*counter, *counter >= wrap_after ? 0 : *counter + 1);
}

inline uint32_t atomicOr(uint32_t *to, uint32_t bits) { return std::exchange(*to, *to | bits); }

template <class T>
T atomicAdd(T *to, T value) {
  sim_yield();
  return std::exchange(*to, *to + value);
}

namespace gpuprims::internal {

template <class... Parameters, size_t... index>
void call_with(void (*kernel)(Parameters...), void **arguments, std::index_sequence<index...>) {
  kernel(*static_cast<Parameters *>(arguments[index])...);
}

template <class... Parameters>
const void *kernel_address(void (*kernel)(Parameters...)) {
  const auto invoke = [](void (*function)(), void **arguments) {
    call_with(reinterpret_cast<void (*)(Parameters...)>(function), arguments,
              std::index_sequence_for<Parameters...>{});
  };
  const sim_kernel described = {
      reinterpret_cast<void (*)()>(kernel), invoke, {sizeof(Parameters)...}};
  return sim_register_kernel(&described);
}

template <class T>
T &block_shared() {
  static char key;
  return *static_cast<T *>(sim_shared(&key, sizeof(T)));
}

inline char *dynamic_shared() { return static_cast<char *>(sim_shared(nullptr, 0)); }

template <class T>
using shared_pointer = T *;

inline void assume(bool fact) {
  if (!fact) abort();
}

inline uint32_t opaque(uint32_t number) { return number; }
inline bool usually(bool condition) { return condition; }

inline uint32_t opaque_bit(uint32_t place) { return 1U << place; }

inline uint32_t anew(uint32_t number) { return number; }

inline int64_t wide_product(int32_t a, int32_t b) { return int64_t{a} * b; }

inline void end_batch_of_loads() {}

inline bool has_bulk_copy() { return !sim_setup.before_hopper; }
inline void fence_before_bulk_copy() {}
inline void init_bulk_barrier(uint64_t *barrier) { *barrier = 0; }

inline void bulk_store(void *to, const void *from, uint32_t bytes) {
  if ((reinterpret_cast<uintptr_t>(to) | reinterpret_cast<uintptr_t>(from) | bytes) % 16) abort();
  memcpy(to, from, bytes);
}

inline void bulk_load(void *to, const void *from, uint32_t bytes, uint64_t *) {
  sim_yield();  // so that a read before bulk_wait finds garbage
  bulk_store(to, from, bytes);
}

inline void end_bulk_loads(uint64_t *barrier) {
  sim_yield();
  ++*barrier;
}

inline void bulk_wait(const uint64_t *barrier, uint32_t parity) {
  while (*barrier % 2 == parity) sim_keep_waiting();
}

// Prefetches read their ends, so that AddressSanitizer checks the range.
inline void prefetch_cache_line(const void *address) {
  (void)*static_cast<const volatile char *>(address);
}

inline void bulk_prefetch(const void *from, uint32_t bytes) {
  if ((reinterpret_cast<uintptr_t>(from) | bytes) % 16) abort();
  prefetch_cache_line(from);
  prefetch_cache_line(static_cast<const char *>(from) + bytes - 1);
}

template <class Word>
Word load_for_last_use(const Word *from) {
  return *from;
}

template <class Word>
void store_for_last_use(Word *to, Word word) {
  *to = word;
}

inline uint4 load_streaming(const uint4 *from) { return *from; }
inline uint4 load_cached(const uint4 *from) { return *from; }
inline void start_copy(void *to, const void *from) { bulk_store(to, from, sizeof(uint4)); }
inline void finish_copies() {}
inline uint64_t load_relaxed(const uint64_t *from) { return *from; }

inline void store_relaxed(uint64_t *to, uint64_t value) {
  sim_yield();
  *to = value;
}

inline void load_relaxed(const uint64_t *from, uint64_t &first, uint64_t &second) {
  first = load_relaxed(from);
  second = load_relaxed(from + 1);
}

inline void store_relaxed(uint64_t *to, uint64_t first, uint64_t second) {
  store_relaxed(to + 1, second);
  store_relaxed(to, first);
}

inline uint32_t increment_acquire_release(uint32_t *counter, uint32_t wrap_after) {
  return atomicInc(counter, wrap_after);
}

inline uint32_t load_acquire(const uint32_t *from) { return *from; }
inline void add_release(uint32_t *counter, uint32_t amount) { atomicAdd(counter, amount); }
inline void keep_waiting() { sim_keep_waiting(); }
// Lanes leave apart, since the scheduler would take a vote for progress.
inline bool warp_is_done_polling(bool lane_is) { return lane_is; }
inline void nap(unsigned) {}
inline void spin(unsigned) {}
inline void sync_threads_after_first_warp() { sim_sync_after_first_warp(); }
#ifdef SIM_AT_RUN_TIME
constexpr bool kHasGridSync = false;  // as under NVRTC
#else
constexpr bool kHasGridSync = true;
#endif
inline void grid_sync() { sim_sync_grid(); }
inline void follow_previous_kernel() {}
inline void let_next_kernel_start() {}

// As PTX defines min.NaN and max.NaN. An older GPU takes the portable code, as sm_75 does.
inline bool has_nan_min_max() { return !sim_setup.before_hopper; }

inline float nan_min_or_max(float a, float b, bool is_min) {
  if (std::isnan(a) || std::isnan(b)) return __builtin_nanf("0x3fffff");
  const bool a_is_lower = a < b || (a == b && std::signbit(a));
  return a_is_lower == is_min ? a : b;
}

inline float nan_min(float a, float b) { return nan_min_or_max(a, b, true); }
inline float nan_max(float a, float b) { return nan_min_or_max(a, b, false); }

inline float float_of_f16(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float special = fraction ? NAN : INFINITY;
  const float finite = ldexpf(float(exponent ? 1024 + fraction : fraction), (exponent ?: 1) - 25);
  return copysignf(exponent == 31 ? special : finite, bits >> 15 ? -1 : 1);
}

inline uint16_t nearest_f16(float number) {
  if (std::isnan(number)) return 0x7fff;
  const float magnitude = fminf(fabsf(number), 65536);
  const int exponent = ilogbf(fmaxf(magnitude, 0x1p-14F));
  return std::signbit(number) << 15 |
         ((exponent + 14) * 1024 + lrintf(ldexpf(magnitude, 10 - exponent)));
}

inline float quick_exp2(float x) { return exp2f(x); }
inline float quick_log2(float x) { return log2f(x); }
inline double rough_reciprocal(double x) { return (1 - 0x1p-20) / x; }

}  // namespace gpuprims::internal

#endif  // TESTS_SIMULATOR_PLATFORM_H_
