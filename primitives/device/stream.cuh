// Streams an array through a grid in 16-byte packs. Which thread gets which items depends on their
// indices alone, so results do not change with the array's address.
#ifndef PRIMITIVES_DEVICE_STREAM_CUH_
#define PRIMITIVES_DEVICE_STREAM_CUH_

#include "primitives/device/tuning.h"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

// Items that are loaded together: 16 bytes of them, or one of a type that does not divide 16.
template <class T>
struct pack {
  static constexpr bool is_vector = 16 % sizeof(T) == 0;
  static constexpr int count = is_vector ? 16 / sizeof(T) : 1;
  T item[count];
};

__device__ inline unsigned misalignment(const void *address) {
  return reinterpret_cast<uintptr_t>(address) % sizeof(uint4);
}

// The 16 bytes that start `shift` bytes into `low`, which `high` follows.
__device__ inline uint4 shift_bytes(uint4 low, uint4 high, unsigned shift) {
  uint32_t w[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
  GP_UNROLL
  for (int i = 0; i < 6; ++i) w[i] = shift & 8 ? w[i + 2] : w[i];
  GP_UNROLL
  for (int i = 0; i < 5; ++i) w[i] = shift & 4 ? w[i + 1] : w[i];
  const unsigned bits = shift % 4 * 8;
  return {__funnelshift_r(w[0], w[1], bits), __funnelshift_r(w[1], w[2], bits),
          __funnelshift_r(w[2], w[3], bits), __funnelshift_r(w[3], w[4], bits)};
}

// A load in two steps, so that a thread can have several in flight.
template <class T, bool is_aligned>
struct pack_load {
  uint4 low, high;

  __device__ void start(const T *in, uint64_t index) {
    if constexpr (pack<T>::is_vector && is_aligned) {
      low = load_streaming(reinterpret_cast<const uint4 *>(in) + index);
    } else if constexpr (pack<T>::is_vector) {
      const auto *from =
          reinterpret_cast<const uint4 *>(reinterpret_cast<const char *>(in) - misalignment(in)) +
          index;
      low = load_cached(from);
      high = load_cached(from + 1);
    }
  }

  __device__ pack<T> finish(const T *in, uint64_t index) const {
    if constexpr (pack<T>::is_vector) {
      return bits_as<pack<T>>(is_aligned ? low : shift_bytes(low, high, misalignment(in)));
    } else {
      return {{in[index]}};
    }
  }
};

// The packs [1, inner_end) of a part.
template <unsigned threads, bool is_aligned, class T, class OnPack>
__device__ void stream_inner_packs(const T *in, uint64_t inner_end, unsigned part, unsigned parts,
                                   OnPack on_pack) {
  constexpr unsigned chunk = threads * GP_STREAM_LOADS;
  GP_NO_UNROLL
  for (uint64_t first = uint64_t{part} * chunk + threadIdx.x; first < inner_end;
       first += uint64_t{parts} * chunk) {
    const unsigned left = smaller<uint64_t>(inner_end - first, chunk);
    const auto is_inner = [=](unsigned step) { return step < left && (step > 0 || first > 0); };
    pack_load<T, is_aligned> loads[GP_STREAM_LOADS] = {};
    GP_UNROLL
    for (unsigned i = 0; i < GP_STREAM_LOADS; ++i) {
      if (is_inner(i * threads)) loads[i].start(in, first + i * threads);
    }
    GP_UNROLL
    for (unsigned i = 0; i < GP_STREAM_LOADS; ++i) {
      const uint64_t index = first + i * threads;
      if (is_inner(i * threads)) on_pack(loads[i].finish(in, index), index * pack<T>::count);
    }
  }
}

// Gives this block every `parts`-th chunk of in[0..n), starting at chunk `part`. Each thread gets
// on_pack(pack, index of its first item) in rising order, then at most one on_item(item, index).
template <unsigned threads, class T, class OnPack, class OnItem>
__device__ void stream_part(const T *in, uint64_t n, unsigned part, unsigned parts, OnPack on_pack,
                            OnItem on_item) {
  constexpr unsigned width = pack<T>::count;

  // A misaligned load of the first or last pack would reach outside the array. Part 0 takes those,
  // and the ragged end, an item to a thread.
  const uint64_t inner_end = larger<uint64_t>(n / width, 2) - 1;
  const uint64_t edge = threadIdx.x < width ? threadIdx.x : (inner_end - 1) * width + threadIdx.x;
  const bool has_edge = part == 0 && edge < n;
  T edge_item{};
  if (has_edge) edge_item = in[edge];

  // Two copies of the loop: a short call's time goes in fetching its code, so the usual one is
  // compact.
  if (__builtin_expect(!pack<T>::is_vector || misalignment(in) == 0, 1)) {
    stream_inner_packs<threads, true>(in, inner_end, part, parts, on_pack);
  } else {
    stream_inner_packs<threads, false>(in, inner_end, part, parts, on_pack);
  }
  if (has_edge) on_item(edge_item, edge);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_STREAM_CUH_
