// Moves bytes between global and shared memory. The bytes lie at the same offset within a cache
// line on both sides, so all but the ends move as vectors or in one bulk copy, whatever their
// alignment.
#ifndef PRIMITIVES_DEVICE_COPY_CUH_
#define PRIMITIVES_DEVICE_COPY_CUH_

#include "primitives/device/stream.cuh"

namespace gpuprims::internal {

// The first warp has no items, and talks to other blocks. The other threads are the *workers*.
__device__ inline int worker_index() { return static_cast<int>(threadIdx.x - kWarpSize); }

// A byte range as loose bytes up to a cache line, whole vectors, and a few more loose bytes.
struct byte_split {
  unsigned head, body, tail;

  __device__ byte_split(const void *address, unsigned bytes)
      : head(smaller<unsigned>(bytes, -reinterpret_cast<uintptr_t>(address) % GP_CACHE_LINE_BYTES)),
        body((bytes - head) / 16 * 16),
        tail(bytes - head - body) {}

  // Each worker copies one byte.
  __device__ void copy_ends(char *to, const char *from) const {
    static_assert(GP_TILE_WORKERS >= GP_CACHE_LINE_BYTES + 16);
    const auto worker = static_cast<unsigned>(worker_index());
    const unsigned at = worker < head ? worker : worker + body;
    if (worker < head + tail) to[at] = from[at];
  }
};

struct load_barrier {
  uint64_t word;
};

// Every thread calls, once in a kernel.
__device__ inline void prepare_loads() {
  if (threadIdx.x == 0) init_bulk_barrier(&block_shared<load_barrier>().word);
  __syncthreads();
}

// Every thread calls, once for each range. The ranges may be read after finish_loads() and a
// __syncthreads().
__device__ inline void start_load(char *to, const char *from, unsigned bytes) {
  const byte_split split(from, bytes);
  auto *to_body = reinterpret_cast<uint4 *>(to + split.head);
  const auto *from_body = reinterpret_cast<const uint4 *>(from + split.head);
  if (!has_bulk_copy()) {
    constexpr unsigned in_flight = 4;
    GP_NO_UNROLL
    for (unsigned first = threadIdx.x; first < split.body / 16;
         first += in_flight * GP_TILE_THREADS) {
      uint4 loaded[in_flight];
      GP_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) {
        loaded[i] =
            load_streaming(from_body + smaller(first + i * GP_TILE_THREADS, split.body / 16 - 1));
      }
      GP_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) {
        if (first + i * GP_TILE_THREADS < split.body / 16)
          to_body[first + i * GP_TILE_THREADS] = loaded[i];
      }
    }
  } else if (threadIdx.x == 0 && split.body > 0) {
    bulk_load(to + split.head, from + split.head, split.body, &block_shared<load_barrier>().word);
  }
  split.copy_ends(to, from);
}

// `round` counts this block's calls.
__device__ inline void finish_loads(unsigned round) {
  if (!has_bulk_copy()) return;
  uint64_t *barrier = &block_shared<load_barrier>().word;
  if (threadIdx.x == 0) end_bulk_loads(barrier);
  bulk_wait(barrier, round % 2);
}

// Returns the 16 bytes at any address in shared memory. There must be room for one more vector
// after them.
__device__ inline uint4 staged_vector(const char *from) {
  const unsigned shift = misalignment(from);
  const auto *aligned = reinterpret_cast<const uint4 *>(from - shift);
  return shift ? shift_bytes(aligned[0], aligned[1], shift) : aligned[0];
}

// The workers write out bytes that they have put in shared memory.
__device__ inline void store_bytes(char *to, const char *from, unsigned bytes) {
  const byte_split split(to, bytes);
  fence_before_bulk_copy();
  sync_threads_after_first_warp();
  split.copy_ends(to, from);
  if (has_bulk_copy() && misalignment(from + split.head) == 0) {
    if (worker_index() == 0 && split.body > 0)
      bulk_store(to + split.head, from + split.head, split.body);
    return;
  }
  GP_NO_UNROLL
  for (unsigned at = split.head + worker_index() * 16; at < split.head + split.body;
       at += GP_TILE_WORKERS * 16)
    *reinterpret_cast<uint4 *>(to + at) = staged_vector(from + at);
}

// One thread asks for `count` elements from `begin`, in the order of the call, to be brought into
// the L2. Whatever lies past the array's `length` is left out.
__device__ inline void prefetch_range(const void *array, uint64_t length, unsigned element_bytes,
                                      uint64_t begin, unsigned count, bool reverse) {
  if (begin >= length) return;
  count = smaller<uint64_t>(count, length - begin);
  const char *from =
      static_cast<const char *>(array) + (reverse ? length - begin - count : begin) * element_bytes;
  const byte_split split(from, count * element_bytes);
  if (split.body > 0) bulk_prefetch(from + split.head, split.body);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_COPY_CUH_
