// A slot carries one value from one block to others.
//
// Each 32 bits of the value travel in a 64-bit atomic word beside the call's tag, which no word has
// when the call starts. A slot is posted once, so a reader that sees the tag in every word has the
// whole value of this call: nothing can tear or be stale, and no fence is needed.
#ifndef PRIMITIVES_DEVICE_SLOT_CUH_
#define PRIMITIVES_DEVICE_SLOT_CUH_

#include "primitives/device/arguments.h"
#include "primitives/device/tuning.h"
#include "primitives/device/warp.cuh"

namespace gpuprims::internal {

constexpr uint32_t kFirstTag = 1;  // that of any call whose scratch starts as zero

template <class T>
struct slot {
  static constexpr int count = words<T>::count;
  uint64_t word[count];

  struct reading {
    uint64_t word[count];

    __device__ bool has(uint32_t tag) const {
      bool in_all = true;
      GP_UNROLL
      for (const uint64_t seen : word) in_all &= seen >> 32 == tag;
      return in_all;
    }

    // Means nothing unless it has the tag.
    __device__ T value() const {
      words<T> parts;
      GP_UNROLL
      for (int i = 0; i < count; ++i) parts.word[i] = static_cast<uint32_t>(word[i]);
      return bits_as<T>(parts);
    }
  };

  static __device__ reading as_posted(const T &value, uint32_t tag) {
    const auto parts = bits_as<words<T>>(value);
    reading posted;
    GP_UNROLL
    for (int i = 0; i < count; ++i) posted.word[i] = uint64_t{tag} << 32 | parts.word[i];
    return posted;
  }

  // A slot's words wherever they are, `pitch` apart.
  struct spread {
    uint64_t *first;
    uint64_t pitch;

    __device__ void post(const T &value, uint32_t tag = kFirstTag) const {
      const reading posted = as_posted(value, tag);
      GP_UNROLL
      for (int i = 0; i < count; ++i)
        store_relaxed(first + i * pitch, posted.word[i]);  // pairs with read
    }

    __device__ reading read() const {
      reading seen;
      GP_UNROLL
      for (int i = 0; i < count; ++i)
        seen.word[i] = load_relaxed(first + i * pitch);  // pairs with post
      return seen;
    }

    // For the only reader, once it has the value. Coherence orders this after the post it saw.
    __device__ void clear() const {
      GP_UNROLL
      for (int i = 0; i < count; ++i) store_relaxed(first + i * pitch, 0);
    }
  };

  __device__ void post(const T &value, uint32_t tag = kFirstTag) {
    spread{word, 1}.post(value, tag);
  }
  __device__ reading read() { return spread{word, 1}.read(); }

  __device__ void wait(uint32_t tag) {
    while (!read().has(tag)) keep_waiting();
  }
};

// For tiles that do little but read, and so post in quick succession. Posts and polls of one cache
// line hold each other up, so few of these share one, and their words move in pairs.
template <class T, bool saves_scratch>
struct roomy_slot {
  static constexpr int count = slot<T>::count;
  uint64_t word[GP_ROOMY_SLOT_WORDS(sizeof(T), saves_scratch)];

  __device__ void post(const T &value, uint32_t tag) {
    const auto posted = slot<T>::as_posted(value, tag);
    GP_UNROLL
    for (int i = 0; i < count; i += 2)  // pairs with read
      store_relaxed(word + i, posted.word[i], posted.word[smaller(i + 1, count - 1)]);
  }

  __device__ typename slot<T>::reading read() const {
    typename slot<T>::reading seen;
    uint64_t padding = 0;
    GP_UNROLL
    for (int i = 0; i < count; i += 2)  // pairs with post
      load_relaxed(word + i, seen.word[i], i + 1 < count ? seen.word[i + 1] : padding);
    return seen;
  }
};

// Between polls. Blocks that poll for long would jam the L2 for those that they wait for.
__device__ inline void back_off(unsigned tries) {
  keep_waiting();
  if (tries > GP_EAGER_POLLS)
    nap(smaller<unsigned>((tries - GP_EAGER_POLLS) * GP_NAP_STEP_NANOSECONDS,
                          GP_LONGEST_NAP_NANOSECONDS));
}

// Each lane of a warp waits for the slot that read(i) reads, for each i below `batch` that
// is_wanted(i), and returns their total.
template <int batch, class Op, class Read, class IsWanted, class T = typename Op::value>
__device__ T wait_for_slots(const Op &op, Read read, IsWanted is_wanted, uint32_t tag) {
  typename slot<T>::reading seen[batch];
  GP_UNROLL
  for (int i = 0; i < batch; ++i)
    seen[i] = slot<T>::as_posted(op.identity(), is_wanted(i) ? ~tag : tag);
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
  T values[batch];
  GP_UNROLL
  for (int i = 0; i < batch; ++i) values[i] = seen[i].value();
  return fold_tree(values, [&](const T &a, const T &b) { return op.combine(a, b); });
}

template <class T, class Slot = slot<T>>
__device__ Slot *slots_in(gp_scratch *scratch) {
  return reinterpret_cast<Slot *>(scratch + 1);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_SLOT_CUH_
