// A slot carries one value from one block to others.
//
// Each 32 bits of the value travel in a 64-bit atomic word beside their own "posted" flag. A slot
// starts a call as zero and is posted once, so a reader that sees every flag has the whole value of
// this call: nothing can tear or be stale, and no fence is needed.
#ifndef PRIMITIVES_DEVICE_SLOT_CUH_
#define PRIMITIVES_DEVICE_SLOT_CUH_

#include "primitives/device/arguments.h"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

template <class T>
struct slot {
  static constexpr int count = words<T>::count;
  static constexpr uint64_t posted = uint64_t{1} << 32;
  uint64_t word[count];

  __device__ void post(const T &value) {
    const auto parts = bits_as<words<T>>(value);
    GP_UNROLL
    for (int i = 0; i < count; ++i) store_relaxed(&word[i], posted | parts.word[i]);  // with peek
  }

  // Whether the value has arrived; *value means nothing until it has.
  __device__ bool peek(T *value) const {
    words<T> parts;
    uint64_t in_all = posted;
    GP_UNROLL
    for (int i = 0; i < count; ++i) {
      const uint64_t seen = load_relaxed(&word[i]);  // pairs with post
      parts.word[i] = static_cast<uint32_t>(seen);
      in_all &= seen;
    }
    *value = bits_as<T>(parts);
    return in_all != 0;
  }

  __device__ T wait() const {
    T value;
    while (!peek(&value)) keep_waiting();
    return value;
  }

  // For the only reader, once it has the value. Coherence orders this after the post it saw.
  __device__ void clear() {
    GP_UNROLL
    for (uint64_t &w : word) store_relaxed(&w, 0);
  }
};

template <class T>
__device__ slot<T> *slots_in(gp_scratch *scratch) {
  return reinterpret_cast<slot<T> *>(scratch + 1);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SLOT_CUH_
