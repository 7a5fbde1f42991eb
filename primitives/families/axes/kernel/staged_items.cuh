// Items of one input, or of two, that lie at equal steps in shared memory.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_STAGED_ITEMS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_STAGED_ITEMS_CUH_

#include "primitives/device/stream.cuh"

namespace gpuprims::internal {

template <class T>
struct staged_items {
  static constexpr bool are_pairs = false;
  using number = T;
  T *first;
  int step;

  __device__ T operator[](int item_number) const { return first[item_number * step]; }
  __device__ void skip(int items) { first += items * step; }
};

template <class T>
struct staged_pairs {
  static constexpr bool are_pairs = true;
  using number = T;
  staged_items<T> firsts, seconds;

  __device__ pair_of<T> operator[](int item_number) const {
    return {firsts[item_number], seconds[item_number]};
  }
  __device__ void skip(int items) {
    firsts.skip(items);
    seconds.skip(items);
  }
};

// Goes over items a pack at a time. Their step must be 1, -1, or 0 for one that is broadcast.
template <class T>
class pack_cursor {
  static_assert(sizeof(T) >= 2 && pack<T>::is_vector);
  uint4 *next_;
  const int step_;
  uint4 bits_ = {};

  // Puts a vector's items in the order of the steps, or back.
  __device__ uint4 in_order(uint4 bits) const {
    const uint32_t words[] = {bits.x, bits.y, bits.z, bits.w};
    const uint32_t bytes = step_ >= 0 ? 0x3210 : sizeof(T) == 2 ? 0x5476 : 0x7654;
    const auto word = [&](int i) {
      return __byte_perm(words[i], words[i ^ (sizeof(T) == 8 ? 2 : 3)], bytes);
    };
    return {word(0), word(1), word(2), word(3)};
  }

 public:
  static __device__ bool can_take(staged_items<T> items) {
    return items.step == 0 || misalignment(items.first + (items.step < 0)) == 0;
  }

  __device__ explicit pack_cursor(staged_items<T> items)
      : next_(reinterpret_cast<uint4 *>(items.first - (items.step < 0 ? pack<T>::count - 1 : 0))),
        step_(items.step) {
    if (step_ == 0) bits_ = bits_as<uint4>(pack_of_copies(items[0]));
  }

  __device__ pack<T> read() {
    if (step_ != 0) bits_ = *next_;
    next_ += step_;
    return bits_as<pack<T>>(in_order(bits_));
  }

  // Writes whole packs.
  template <int count>
  __device__ void write(const T (&items)[count]) {
    GP_UNROLL
    for (int i = 0; i < count; i += pack<T>::count, next_ += step_) {
      pack<T> next;
      GP_UNROLL
      for (int k = 0; k < next.count; ++k) next.item[k] = items[i + k];
      *next_ = in_order(bits_as<uint4>(next));
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_STAGED_ITEMS_CUH_
