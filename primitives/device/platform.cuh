// The platform layer: all inline PTX, every architecture check, and the one seam at which the tests
// put a CPU simulator in the GPU's place.
#ifndef PRIMITIVES_DEVICE_PLATFORM_CUH_
#define PRIMITIVES_DEVICE_PLATFORM_CUH_

#ifdef GPUPRIMS_OTHER_PLATFORM
#include GPUPRIMS_OTHER_PLATFORM
#else

#include <cooperative_groups.h>

#include <cstdint>

#define GP_UNROLL _Pragma("unroll")
#define GP_NO_UNROLL _Pragma("unroll 1")

namespace gpuprims::internal {

// What the host launches `kernel` by.
template <class... Parameters>
const void *kernel_address(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void *>(kernel);
}

// The block's one T in shared memory, uninitialized.
template <class T>
__device__ T &block_shared() {
  __shared__ alignas(T) unsigned char bytes[sizeof(T)];
  return *reinterpret_cast<T *>(bytes);
}

// ---- Loads of 16 aligned bytes ----

// For data that is read once. Not ld.nc, whose promise of no writer would not hold while this
// kernel overlaps the one before it.
__device__ inline uint4 load_streaming(const uint4 *from) {
  uint4 v;
  asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "l"(from));
  return v;
}

// For data that a neighbouring thread reads too.
__device__ inline uint4 load_cached(const uint4 *from) {
  uint4 v;
  asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "l"(from));
  return v;
}

// ---- Atomic accesses at device scope. The callers say what each pairs with. ----

__device__ inline uint64_t load_relaxed(const uint64_t *from) {
  uint64_t value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(from) : "memory");
  return value;
}

__device__ inline void store_relaxed(uint64_t *to, uint64_t value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(to), "l"(value) : "memory");
}

// atomicInc with a fence on either side, in one instruction.
__device__ inline uint32_t increment_acquire_release(uint32_t *counter, uint32_t wrap_after) {
  uint32_t before;
  asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(counter), "r"(wrap_after)
               : "memory");
  return before;
}

// Goes in every polling loop. A GPU needs nothing here; the simulator runs another thread.
__device__ inline void keep_waiting() {}

__device__ inline void grid_sync() { cooperative_groups::this_grid().sync(); }

// Comes first in a kernel. From sm_90 the host lets a kernel start while the one before it still
// runs: this waits until that one's writes are visible, then lets the next start early in turn.
__device__ inline void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// ---- Min and max that propagate NaN and order -0 below +0, where one instruction does it ----

#if __CUDA_ARCH__ >= 800
constexpr bool kHasNanMinMax = true;
#else
constexpr bool kHasNanMinMax = false;
#endif

__device__ inline float nan_min(float a, float b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

__device__ inline float nan_max(float a, float b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

}  // namespace gpuprims::internal

#endif  // GPUPRIMS_OTHER_PLATFORM
#endif  // PRIMITIVES_DEVICE_PLATFORM_CUH_
