// Combining values across a warp. Every lane calls, and operands stay in lane order.
#ifndef PRIMITIVES_DEVICE_WARP_CUH_
#define PRIMITIVES_DEVICE_WARP_CUH_

#include "primitives/device/platform.cuh"

namespace gpuprims::internal {

constexpr unsigned kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__device__ inline unsigned lane_index() { return threadIdx.x % kWarpSize; }
__device__ inline unsigned warp_index() { return threadIdx.x / kWarpSize; }

template <class T>
__device__ T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
__device__ T larger(T a, T b) {
  return b > a ? b : a;
}

// Returns 1 / x to within about a rounding, or NaN for 0. A division would have a branch, for
// numbers near the ends of f64's range.
__device__ inline double reciprocal_of(double x) {
  const double rough = rough_reciprocal(x);
  const double error = fma(-x, rough, 1.0);
  return fma(rough, fma(error, error, error), rough);
}

// Does what ?: does. Given two structs, ?: would choose an address, and so keep both out of
// registers.
template <class T>
__device__ T chosen(bool condition, const T &if_true, T otherwise) {
  if (condition) otherwise = if_true;
  return otherwise;
}

// Combines pairwise, which is both shorter in latency and more accurate than one after another.
template <class T, int count, class Combine>
__device__ T fold_tree(T (&values)[count], Combine combine) {
  GP_UNROLL
  for (int distance = 1; distance < count; distance *= 2) {
    GP_UNROLL
    for (int i = 0; i + distance < count; i += 2 * distance) {
      values[i] = combine(values[i], values[i + distance]);
    }
  }
  return values[0];
}

// Returns the bytes of `from` as a To, cut short or filled up with zeros.
template <class To, class From>
__device__ To bits_as(const From &from) {
  To to{};
  memcpy(static_cast<void *>(&to), &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

// A T as the 32-bit words that shuffles and slots move.
template <class T>
struct words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  uint32_t word[count];
};

template <class T, class Move>
__device__ T move_words(const T &value, Move move) {
  auto moved = bits_as<words<T>>(value);
  GP_UNROLL
  for (uint32_t &word : moved.word) word = move(word);
  return bits_as<T>(moved);
}

template <class T>
__device__ T shuffle_down(const T &value, unsigned lanes) {
  return move_words(value, [=](uint32_t w) { return __shfl_down_sync(kAllLanes, w, lanes); });
}

template <class T>
__device__ T shuffle_up(const T &value, unsigned lanes) {
  return move_words(value, [=](uint32_t w) { return __shfl_up_sync(kAllLanes, w, lanes); });
}

template <class T>
__device__ T shuffle_from(const T &value, unsigned lane) {
  return move_words(value, [=](uint32_t w) { return __shfl_sync(kAllLanes, w, lane); });
}

template <class T>
__device__ T shuffle_across(const T &value, unsigned lane_bit) {
  return move_words(value, [=](uint32_t w) { return __shfl_xor_sync(kAllLanes, w, lane_bit); });
}

// The scan is inclusive, and right in the first `lanes` lanes.
template <unsigned lanes = kWarpSize, class Op>
__device__ typename Op::value warp_scan(const Op &op, typename Op::value value) {
  GP_UNROLL
  for (unsigned distance = 1; distance < lanes; distance *= 2) {
    const auto earlier = shuffle_up(value, distance);
    if (lane_index() >= distance) value = op.combine(earlier, value);
  }
  return value;
}

// A *bulky* value is one of the library's own that takes many instructions and registers to
// combine. Kernels combine bulky values as seldom as they can, and have few copies of the code.
template <class T>
constexpr bool is_bulky = false;

// A *scaled* value keeps an exponent apart, which makes combining it dearer than a shuffle.
template <class T>
constexpr bool is_scaled = false;

// The result is in lane 0.
template <class Op>
__device__ typename Op::value warp_reduce(const Op &op, typename Op::value value) {
  GP_UNROLL_BY(is_bulky<typename Op::value> ? 1 : 5)
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2) {
    value = op.combine(value, shuffle_down(value, distance));
  }
  return value;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_WARP_CUH_
