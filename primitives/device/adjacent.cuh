// Some neighbouring items, which move in as few accesses as their size allows. The address of
// several must be a multiple of their size, or of 16.
#ifndef PRIMITIVES_DEVICE_ADJACENT_CUH_
#define PRIMITIVES_DEVICE_ADJACENT_CUH_

#include "primitives/device/traits.cuh"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

template <class T, int count>
struct adjacent {
  static constexpr unsigned kBytes = count * sizeof(T);
  static constexpr unsigned kAligned = (count > 1 ? kBytes : alignof(T)) | 16;
  static constexpr unsigned kWordBytes = kAligned & (0 - kAligned);
  using word =
      either<(kWordBytes > 4), either<kWordBytes == 16, uint4, uint2>,
             either<kWordBytes == 4, uint32_t, either<kWordBytes == 2, uint16_t, uint8_t>>>;

  // The items as they travel. Taking a word apart would wait for its load.
  struct packed {
    word words[kBytes / kWordBytes];
  };

  T of[count];

  // Only global memory can be accessed for its last use.
  template <bool is_last_use = false>
  static __device__ packed load(const T *from) {
    const auto *words = reinterpret_cast<const word *>(from);
    packed read;
    GP_UNROLL
    for (unsigned i = 0; i < kBytes / kWordBytes; ++i)
      read.words[i] = is_last_use ? load_for_last_use(words + i) : words[i];
    return read;
  }

  template <bool is_last_use = false>
  __device__ void store_to(T *to) const {
    auto *words = reinterpret_cast<word *>(to);
    GP_UNROLL
    for (const word one : bits_as<packed>(*this).words) {
      if constexpr (is_last_use) {
        store_for_last_use(words++, one);
      } else {
        *words++ = one;
      }
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_ADJACENT_CUH_
