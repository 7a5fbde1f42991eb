// A slot carries one value from one block to others.
//
// Each 32 bits of the value travel in a 64-bit atomic word beside the call's tag, which no word has
// when the call starts. A call posts one value to a slot, so a reader that sees the tag in every
// word has the whole value of this call: nothing can tear or be stale, and no fence is needed.
#ifndef PRIMITIVES_DEVICE_SLOT_CUH_
#define PRIMITIVES_DEVICE_SLOT_CUH_

#include "primitives/device/arguments.h"
#include "primitives/device/tuning.h"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

constexpr uint32_t kFirstTag = 1;  // is the tag of any call whose scratch starts as zero

// A slot's words, as they are posted or seen.
template <class T>
struct tagged {
  static constexpr int count = words<T>::count;
  uint64_t word[count];

  // nvcc may keep a byte of a value's padding in a register that it never set, and use all 32 bits
  // of the register. opaque() keeps those bits out of the tag, which readers would otherwise never
  // see.
  static __device__ tagged of(const T &value, uint32_t tag) {
    const auto parts = bits_as<words<T>>(value);
    tagged made;
    GP_UNROLL
    for (int i = 0; i < count; ++i) made.word[i] = uint64_t{tag} << 32 | opaque(parts.word[i]);
    return made;
  }

  __device__ bool has(uint32_t tag) const {
    bool in_all = true;
    GP_UNROLL
    for (const uint64_t seen : word) in_all &= seen >> 32 == tag;
    return in_all;
  }

  // The value means nothing unless every word has the call's tag.
  __device__ T value() const {
    words<T> parts;
    GP_UNROLL
    for (int i = 0; i < count; ++i) parts.word[i] = static_cast<uint32_t>(word[i]);
    return bits_as<T>(parts);
  }
};

// A slot whose words lie `pitch` apart.
template <class T>
struct slot {
  static constexpr int count = words<T>::count;
  uint64_t *first;
  uint64_t pitch;

  __device__ void post(const T &value, uint32_t tag = kFirstTag) const {
    const auto posted = tagged<T>::of(value, tag);
    GP_UNROLL
    for (int i = 0; i < count; ++i)
      store_relaxed(first + i * pitch, posted.word[i]);  // pairs with read
  }

  __device__ tagged<T> read() const {
    tagged<T> seen;
    GP_UNROLL
    for (int i = 0; i < count; ++i)
      seen.word[i] = load_relaxed(first + i * pitch);  // pairs with post
    return seen;
  }

  // A slot's only reader may clear it, once the reader has the value. Coherence orders the clearing
  // after the post that the reader saw.
  __device__ void clear() const {
    GP_UNROLL
    for (int i = 0; i < count; ++i) store_relaxed(first + i * pitch, 0);
  }
};

// A slot that many blocks poll, with `room` for words. Posts and polls of one cache line hold each
// other up, so the words move in aligned pairs where they can.
template <class T, int room>
struct polled_slot {
  static constexpr int count = words<T>::count;
  uint64_t word[room];

  __device__ void post(const T &value, uint32_t tag) {
    if constexpr (room % 2) return slot<T>{word, 1}.post(value, tag);
    const auto posted = tagged<T>::of(value, tag);
    GP_UNROLL
    for (int i = 0; i < count; i += 2)  // pairs with read
      store_relaxed(word + i, posted.word[i], posted.word[smaller(i + 1, count - 1)]);
  }

  __device__ tagged<T> read() {
    if constexpr (room % 2) return slot<T>{word, 1}.read();
    tagged<T> seen;
    uint64_t padding = 0;
    GP_UNROLL
    for (int i = 0; i < count; i += 2)  // pairs with post
      load_relaxed(word + i, seen.word[i], i + 1 < count ? seen.word[i + 1] : padding);
    return seen;
  }

  __device__ T wait(uint32_t tag) {
    for (;; keep_waiting()) {
      const tagged<T> seen = read();
      if (seen.has(tag)) return seen.value();
    }
  }
};

// Waits between polls. Blocks that poll for long would jam the L2 for the blocks that they wait
// for.
__device__ inline void back_off(unsigned tries) {
  keep_waiting();
  if (tries > GP_EAGER_POLLS)
    nap(smaller<unsigned>((tries - GP_EAGER_POLLS) * GP_NAP_STEP_NANOSECONDS,
                          GP_LONGEST_NAP_NANOSECONDS));
}

// Each lane of a warp waits for the slot that read(i) reads, for each i below `batch` that
// is_wanted(i), and sets values[i]. The other values become the identity.
template <class Op, class Read, class IsWanted, class T, int batch>
__device__ void wait_for_each(const Op &op, Read read, IsWanted is_wanted, uint32_t tag,
                              T (&values)[batch]) {
  tagged<T> seen[batch];
  GP_UNROLL
  for (int i = 0; i < batch; ++i) seen[i] = tagged<T>::of(op.identity(), is_wanted(i) ? ~tag : tag);
  for (unsigned tries = 1;; back_off(tries++)) {
    GP_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (!seen[i].has(tag)) seen[i] = read(i);
    }
    bool have_arrived = true;
    GP_UNROLL
    for (const auto &one : seen) have_arrived &= one.has(tag);
    if (warp_is_done_polling(have_arrived)) break;
  }
  GP_UNROLL
  for (int i = 0; i < batch; ++i) values[i] = seen[i].value();
}

// Waits for slots as the function above does, and returns the total of their values.
template <int batch, class Op, class Read, class IsWanted, class T = typename Op::value>
__device__ T wait_for_slots(const Op &op, Read read, IsWanted is_wanted, uint32_t tag) {
  T values[batch];
  wait_for_each(op, read, is_wanted, tag, values);
  return fold_tree(values, [&](const T &a, const T &b) { return op.combine(a, b); });
}

// Where each of a reduction's slots has one reader, that reader clears the slot much sooner than
// the finishing job would.
__device__ inline bool readers_clear(const gp_grid &grid) {
  return !(grid.scratch_mode & GP_SCRATCH_NUMBERED);
}

template <class Slot>
__device__ Slot *slots_in(gp_scratch *scratch) {
  return reinterpret_cast<Slot *>(scratch + 1);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SLOT_CUH_
