// primitives/device/platform.cuh and CUDA's built-ins, on the simulator.
#ifndef TESTS_SIMULATOR_PLATFORM_H_
#define TESTS_SIMULATOR_PLATFORM_H_

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "tests/simulator/simulator.h"

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names
#undef __launch_bounds__
#define __launch_bounds__(...)
#define GP_UNROLL
#define GP_NO_UNROLL
#define threadIdx (sim_here->thread)
#define blockIdx (sim_here->block)
#define blockDim (sim_here->block_size)
#define gridDim (sim_here->grid_size)

inline void __syncthreads() { sim_sync_block(); }
inline void __syncwarp() { sim_exchange(0); }

inline uint32_t __shfl_sync(unsigned, uint32_t value, unsigned lane) {
  return sim_exchange(value)[lane % 32];
}

inline uint32_t __shfl_down_sync(unsigned, uint32_t value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return sim_exchange(value)[lane + distance < 32 ? lane + distance : lane];
}

inline uint32_t __funnelshift_r(uint32_t low, uint32_t high, unsigned bits) {
  return static_cast<uint32_t>((uint64_t{high} << 32 | low) >> bits % 32);
}
// NOLINTEND(bugprone-reserved-identifier)

inline uint32_t atomicInc(uint32_t *counter, uint32_t wrap_after) {
  sim_yield();
  return std::exchange(*counter, *counter >= wrap_after ? 0 : *counter + 1);
}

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

inline uint4 load_streaming(const uint4 *from) { return *from; }
inline uint4 load_cached(const uint4 *from) { return *from; }
inline uint64_t load_relaxed(const uint64_t *from) { return *from; }

inline void store_relaxed(uint64_t *to, uint64_t value) {
  sim_yield();
  *to = value;
}

inline uint32_t increment_acquire_release(uint32_t *counter, uint32_t wrap_after) {
  return atomicInc(counter, wrap_after);
}

inline void keep_waiting() { sim_keep_waiting(); }
inline void grid_sync() { sim_sync_grid(); }
inline void follow_previous_kernel() {}

// The simulator takes the portable min and max, as sm_75 does.
constexpr bool kHasNanMinMax = false;
float nan_min(float a, float b);
float nan_max(float a, float b);

}  // namespace gpuprims::internal

#endif  // TESTS_SIMULATOR_PLATFORM_H_
