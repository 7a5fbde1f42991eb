// The platform layer: all inline PTX, every architecture check, and the one seam at which the tests
// put a CPU simulator in the GPU's place.
//
// Kernels are freestanding, so that NVRTC can compile them where there is no toolkit. Of what is
// outside the project they include only <stdbool.h>, <stddef.h> and <stdint.h>.
#ifndef PRIMITIVES_DEVICE_PLATFORM_CUH_
#define PRIMITIVES_DEVICE_PLATFORM_CUH_

#include "primitives/device/namespace.cuh"

#ifdef GPUPRIMS_OTHER_PLATFORM
#include GPUPRIMS_OTHER_PLATFORM
#else

#include <stdint.h>

#ifndef __CUDACC_RTC__
#include <cooperative_groups.h>
#include <string.h>  // NVRTC has memcpy built in
#endif

#define GP_UNROLL _Pragma("unroll")
#define GP_PRAGMA(text) _Pragma(#text)
#define GP_UNROLL_BY(times) GP_PRAGMA(unroll times)
#define GP_NO_UNROLL _Pragma("unroll 1")
#define GP_NO_INLINE __noinline__

#define GP_COMPILER_VERSION (100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__)

namespace gpuprims::internal {

// Returns the address by which the host launches `kernel`.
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

__device__ inline char *dynamic_shared() {
  extern __shared__ __align__(128) char gp_dynamic_shared[];
  return gp_dynamic_shared;
}

__device__ inline uint32_t shared_address(const void *pointer) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

// A pointer into shared memory that a loop steps. Before 13.1 NVRTC would keep it in 64 bits.
#if defined(__CUDACC_RTC__) && GP_COMPILER_VERSION < 1301
template <class T>
struct shared_pointer {
  uint32_t address;

  __device__ shared_pointer(T *pointer) : address(shared_address(pointer)) {}
  __device__ T &operator*() const { return *static_cast<T *>(__cvta_shared_to_generic(address)); }
  __device__ void operator+=(int step) { address += step * uint32_t{sizeof(T)}; }
};
#else
template <class T>
using shared_pointer = T *;
#endif

// For __launch_bounds__, which may not ask for more threads than an SM has.
constexpr int blocks_that_fit(int blocks, [[maybe_unused]] int threads) {
#if __CUDA_ARCH__ == 750
  if (blocks * threads > 1024) return 1024 / threads;
#endif
  return blocks;
}

__device__ inline void assume(bool fact) { __builtin_assume(fact); }

// Returns `number`, and hides from nvcc all but that it has 32 bits.
__device__ inline uint32_t opaque(uint32_t number) {
  asm("" : "+r"(number));
  return number;
}

// Lays out the branch for `true` first, which spares that branch a jump to code that is not yet
// fetched. ptxas ignores __builtin_expect(), but keeps this order where nvcc cannot see into the
// condition.
__device__ inline bool usually(bool condition) { return opaque(condition) != 0; }

// Returns 1 << place, hidden from nvcc, which would turn tests of the bit back into comparisons of
// `place`.
__device__ inline uint32_t opaque_bit(uint32_t place) {
  asm("shl.b32 %0, 1, %0;" : "+r"(place));
  return place;
}

// Keeps nvcc from working out ahead of a loop what follows from `number`, and so holding registers.
__device__ inline uint32_t anew(uint32_t number) {
  asm volatile("" : "+r"(number));
  return number;
}

// nvcc would widen both factors ahead of a loop, and then spend four instructions on the product.
__device__ inline int64_t wide_product(int32_t a, int32_t b) {
  int64_t product = 0;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
}

// ---- Loads of 16 aligned bytes ----

// A whole warp calls. Without this barrier, ptxas may wait for the first load before it starts the
// others.
__device__ inline void end_batch_of_loads() { __syncwarp(); }

// Loads data that is read once. It does not use ld.nc, whose promise of no writer would not hold
// while this kernel overlaps the one before it.
__device__ inline uint4 load_streaming(const uint4 *from) {
  uint4 v;
  asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "l"(from));
  return v;
}

// Loads data that a neighbouring thread reads too, or that the next call may find in the L2.
__device__ inline uint4 load_cached(const uint4 *from) {
  uint4 v;
  asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "l"(from));
  return v;
}

// The caches evict first what these two functions access, which leaves the L2 to data that is
// prefetched or will be read again. A Word is an unsigned integer, a uint2 or a uint4.
template <class Word>
__device__ Word load_for_last_use(const Word *from) {
  return __ldcs(from);
}

template <class Word>
__device__ void store_for_last_use(Word *to, Word word) {
  __stcs(to, word);
}

__device__ inline void prefetch_cache_line(const void *address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

// Copies to shared memory, from sm_80 without passing through registers. This thread may read the
// copy after finish_copies().
__device__ inline void start_copy(void *to, const void *from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
               :
               : "r"(shared_address(to)), "l"(from)
               : "memory");
#else
  *static_cast<uint4 *>(to) = *static_cast<const uint4 *>(from);
#endif
}

__device__ inline void finish_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

// ---- Hopper's copy engine. Addresses and sizes are multiples of 16. ----

#if __CUDA_ARCH__ >= 900
#define GP_FROM_HOPPER(...) asm volatile(__VA_ARGS__)
__device__ constexpr bool has_bulk_copy() { return true; }
#else
#define GP_FROM_HOPPER(...) (void)0
__device__ constexpr bool has_bulk_copy() { return false; }
#endif

// On sm_120 the older spelling becomes a call into the driver.
#if GP_COMPILER_VERSION < 1208
#define GP_OWN_SHARED "shared::cluster"
#else
#define GP_OWN_SHARED "shared::cta"
#endif

// Orders this thread's accesses to shared memory before a copy that starts after the next barrier.
__device__ inline void fence_before_bulk_copy() {
  GP_FROM_HOPPER("fence.proxy.async.shared::cta;" : : : "memory");
}

__device__ inline void init_bulk_barrier([[maybe_unused]] uint64_t *barrier) {
  GP_FROM_HOPPER(
      "mbarrier.init.shared::cta.b64 [%0], 1;" : : "r"(shared_address(barrier)) : "memory");
  fence_before_bulk_copy();
}

// The barrier's phase lasts until these bytes have arrived. Pairs with bulk_wait.
__device__ inline void bulk_load([[maybe_unused]] void *to, [[maybe_unused]] const void *from,
                                 [[maybe_unused]] uint32_t bytes,
                                 [[maybe_unused]] uint64_t *barrier) {
  GP_FROM_HOPPER(
      "mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" : : "r"(shared_address(barrier)),
      "r"(bytes) : "memory");
  GP_FROM_HOPPER(
      "cp.async.bulk." GP_OWN_SHARED
      ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" : : "r"(shared_address(to)),
      "l"(from), "r"(bytes), "r"(shared_address(barrier)) : "memory");
}

// The thread that asked for a phase's loads, if any, says that there are no more.
__device__ inline void end_bulk_loads([[maybe_unused]] uint64_t *barrier) {
  GP_FROM_HOPPER(
      "mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(shared_address(barrier)) : "memory");
}

// A whole warp calls.
__device__ inline void bulk_wait([[maybe_unused]] uint64_t *barrier,
                                 [[maybe_unused]] uint32_t parity) {
#if GP_COMPILER_VERSION < 1300
  // 12.4 assembles this loop with no yield, which can starve the lane that is to ask for the loads.
  __syncwarp();
#endif
  // NOLINTNEXTLINE(bugprone-infinite-loop): the instruction sets `done`
  for (uint32_t done = !has_bulk_copy(); !done;) {
    GP_FROM_HOPPER(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, "
        "p; }" : "=r"(done) : "r"(shared_address(barrier)),
        "r"(parity) : "memory");
  }
}

// Returns once the shared memory has been read; the writes land by the end of the kernel.
__device__ inline void bulk_store([[maybe_unused]] void *to, [[maybe_unused]] const void *from,
                                  [[maybe_unused]] uint32_t bytes) {
  GP_FROM_HOPPER(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group; "
      "cp.async.bulk.wait_group.read 0;" : : "l"(to),
      "r"(shared_address(from)), "r"(bytes) : "memory");
}

__device__ inline void bulk_prefetch([[maybe_unused]] const void *from,
                                     [[maybe_unused]] uint32_t bytes) {
  GP_FROM_HOPPER("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(from), "r"(bytes));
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

// Loads two words at a multiple of 16 bytes. Each word is atomic, but the pair is not.
__device__ inline void load_relaxed(const uint64_t *from, uint64_t &first, uint64_t &second) {
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
               : "=l"(first), "=l"(second)
               : "l"(from)
               : "memory");
}

__device__ inline void store_relaxed(uint64_t *to, uint64_t first, uint64_t second) {
  asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};"
               :
               : "l"(to), "l"(first), "l"(second)
               : "memory");
}

__device__ inline uint32_t load_acquire(const uint32_t *from) {
  uint32_t value;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
  return value;
}

__device__ inline void add_release(uint32_t *counter, uint32_t amount) {
  asm volatile("red.release.gpu.global.add.u32 [%0], %1;" : : "l"(counter), "r"(amount) : "memory");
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

// Every polling loop calls this function. A GPU needs nothing here; the simulator runs another
// thread.
__device__ inline void keep_waiting() {}

// Ends a polling loop of a whole warp. Lanes that left the loop separately would be slow to shuffle
// afterwards.
__device__ inline bool warp_is_done_polling(bool lane_is) { return __all_sync(~0U, lane_is); }

__device__ inline void nap(unsigned nanoseconds) { __nanosleep(nanoseconds); }

// Spinning is for waits that must keep their order, which naps are too coarse for.
__device__ inline void spin(unsigned clocks) {
  const long long end = clock64() + clocks;
  while (clock64() < end) {
  }
}

// __syncthreads() for all of the block but its first warp.
__device__ inline void sync_threads_after_first_warp() {
  asm volatile("bar.sync 1, %0;" : : "r"(blockDim.x - 32) : "memory");
}

// A grid's barrier takes one of the toolkit's headers, which NVRTC's users need not have.
#ifdef __CUDACC_RTC__
constexpr bool kHasGridSync = false;
__device__ void grid_sync();
#else
constexpr bool kHasGridSync = true;
__device__ inline void grid_sync() { cooperative_groups::this_grid().sync(); }
#endif

// Every kernel calls this function first. From sm_90 the host lets a kernel start before the
// previous one has ended, which hides the launch. The function waits until the previous kernel's
// writes are visible.
__device__ inline void follow_previous_kernel() {
  GP_FROM_HOPPER("griddepcontrol.wait;" : : : "memory");
}

// Lets the next kernel start now, and not as this one's blocks exit. The next kernel must be tiny:
// a large one would crowd onto whichever SMs happen to have room.
__device__ inline void let_next_kernel_start() {
  GP_FROM_HOPPER("griddepcontrol.launch_dependents;");
}

// ---- Min and max that propagate NaN and order -0 below +0, where one instruction does it ----

#if __CUDA_ARCH__ >= 800
__device__ constexpr bool has_nan_min_max() { return true; }
#else
__device__ constexpr bool has_nan_min_max() { return false; }
#endif

__device__ inline float nan_min(float a, float b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

__device__ inline float nan_max(float a, float b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

// ---- The bits of 16-bit floats, for code that cannot include CUDA's headers ----

__device__ inline float float_of_f16(uint16_t bits) {
  float number = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(number) : "h"(bits));
  return number;
}

__device__ inline uint16_t nearest_f16(float number) {
  uint16_t bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(number));
  return bits;
}

// ---- To within 2^-22, relatively or for a logarithm near 0 absolutely. Subnormals are zero. ----

__device__ inline float quick_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ inline float quick_log2(float x) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// The result is within 2^-20 of 1 / x, relatively.
__device__ inline double rough_reciprocal(double x) {
  asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(x));
  return x;
}

}  // namespace gpuprims::internal

#endif  // GPUPRIMS_OTHER_PLATFORM
#endif  // PRIMITIVES_DEVICE_PLATFORM_CUH_
