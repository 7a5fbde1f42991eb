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

// Returns the 16 bytes that start `shift` bytes into `low`. `high` follows `low` in memory.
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

// A load in two steps, so that a thread can have several in flight. The second step reads items
// that are not vectors, and a misaligned pack whose vectors would reach outside the array.
template <class T, bool is_aligned>
struct pack_load {
  uint4 low, high;

  __device__ void start(const T *items, bool is_at_an_end) {
    if constexpr (pack<T>::is_vector && is_aligned) {
      low = load_cached(reinterpret_cast<const uint4 *>(items));
    } else if (pack<T>::is_vector && !is_at_an_end) {
      const auto *from = reinterpret_cast<const uint4 *>(reinterpret_cast<const char *>(items) -
                                                         misalignment(items));
      low = load_cached(from);
      high = load_cached(from + 1);
    }
  }

  __device__ pack<T> finish(const T *items, bool is_at_an_end) const {
    if constexpr (!pack<T>::is_vector) {
      return {{*items}};
    } else if constexpr (is_aligned) {
      return bits_as<pack<T>>(low);
    } else {
      uint4 bits = shift_bytes(low, high, misalignment(items));
      if (is_at_an_end) bits = bits_as<uint4>(*reinterpret_cast<const pack<T> *>(items));
      return bits_as<pack<T>>(bits);
    }
  }
};

// What is streamed. A thread has `loads` packs of `width` items in flight.
template <class T>
struct one_array {
  static constexpr int loads = GP_STREAM_LOADS / (sizeof(T) > 16 ? 2 : 1), width = pack<T>::count;
  const T *first;

  __device__ bool is_aligned() const { return !pack<T>::is_vector || misalignment(first) == 0; }
  __device__ one_array operator+(uint64_t items) const { return {first + items}; }
  __device__ T operator*() const { return *first; }

  template <bool is_aligned>
  struct load : pack_load<T, is_aligned> {
    __device__ void start_at(one_array at, bool is_at_an_end) {
      this->start(at.first, is_at_an_end);
    }
    __device__ pack<T> finish_at(one_array at, bool is_at_an_end) const {
      return this->finish(at.first, is_at_an_end);
    }
  };
};

template <class T>
__device__ pack<T> pack_of_copies(T one) {
  pack<T> copies;
  GP_UNROLL
  for (T &item : copies.item) item = one;
  return copies;
}

template <class T>
struct pair_of {
  T first, second;
};

template <class T>
struct pack_of_pairs {
  static constexpr int count = pack<T>::count;
  pair_of<T> item[count];
};

template <class T>
__device__ pack_of_pairs<T> zipped(const pack<T> &firsts, const pack<T> &seconds) {
  pack_of_pairs<T> pairs;
  GP_UNROLL
  for (int i = 0; i < pairs.count; ++i) pairs.item[i] = {firsts.item[i], seconds.item[i]};
  return pairs;
}

// Two arrays that are streamed in step, by default with as many bytes in flight as one array has.
template <class T, int loads_of_each = GP_STREAM_LOADS / 2>
struct two_arrays {
  static constexpr int loads = loads_of_each, width = pack<T>::count;
  const T *first, *second;

  __device__ bool is_aligned() const { return (misalignment(first) | misalignment(second)) == 0; }
  __device__ two_arrays operator+(uint64_t items) const { return {first + items, second + items}; }
  __device__ pair_of<T> operator*() const { return {*first, *second}; }

  template <bool is_aligned>
  struct load {
    pack_load<T, is_aligned> of_first, of_second;

    __device__ void start_at(two_arrays at, bool is_at_an_end) {
      of_first.start(at.first, is_at_an_end);
      of_second.start(at.second, is_at_an_end);
    }

    __device__ pack_of_pairs<T> finish_at(two_arrays at, bool is_at_an_end) const {
      const pack<T> firsts = of_first.finish(at.first, is_at_an_end);
      return zipped(firsts, of_second.finish(at.second, is_at_an_end));
    }
  };
};

// A thread's share of the last items, which are too few for a pack. The item loads before the packs
// and is used after them. The compiler would start work on it at once, and so hold up the packs'
// loads, if it saw where the item comes from, or a constant in place of an absent one.
template <class T>
struct loose_item {
  bool exists;
  uint64_t index;
  T loaded = bits_as<T>(index);

  __device__ T item() const { return move_words(loaded, anew); }
};

// Gives this block every `parts`-th chunk of in[0..n), starting `part` chunks from the end. Each
// thread gets on_pack(pack, index of its first item) in falling order. Returns its loose_item.
//
// The stream runs backwards because the kernel before has most likely left the array's end in the
// L2. The stream then leaves the array's start there, for the kernel after.
template <bool is_aligned, class Arrays, class Index, class OnPack>
__device__ auto stream_part(Arrays in, Index n, unsigned part, unsigned parts, OnPack on_pack) {
  constexpr unsigned width = Arrays::width;
  const Index packs = n / width;
  const Index past_packs = packs * width + threadIdx.x;
  loose_item<decltype(*in)> loose = {width > 1 && part == 0 && past_packs < n, past_packs};
  if (loose.exists) loose.loaded = *(in + past_packs);

  const Index chunk = Arrays::loads * blockDim.x;  // is a power of two
  // Past the first chunk, `begin` wraps round to a huge number.
  GP_NO_UNROLL
  for (Index begin = ((packs - 1) & -chunk) - part * chunk; begin < packs; begin -= parts * chunk) {
    const Index first = begin + threadIdx.x;
    const int left = static_cast<int>(smaller<Index>(packs - begin, chunk + 1) - threadIdx.x);
    const Arrays items = in + first * width;
    const auto for_each_load = [=](auto visit) {
      GP_UNROLL
      for (int i = Arrays::loads - 1; i >= 0; --i) {
        const int step = i * static_cast<int>(blockDim.x);
        const bool is_at_an_end = (i == 0 && first == 0) || step + 1 == left;
        if (step < left) visit(i, step * width, is_at_an_end);
      }
    };
    typename Arrays::template load<is_aligned> loads[Arrays::loads] = {};
    for_each_load([&](int i, unsigned step, bool is_at_an_end) {
      loads[i].start_at(items + step, is_at_an_end);
    });
    end_batch_of_loads();
    for_each_load([&](int i, unsigned step, bool is_at_an_end) {
      on_pack(loads[i].finish_at(items + step, is_at_an_end), first * width + step);
    });
  }
  return loose;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_STREAM_CUH_
