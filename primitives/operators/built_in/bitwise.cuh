// GPU_AND, GPU_OR and GPU_XOR: a monoid for each, and one that can be any of the three.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_BITWISE_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_BITWISE_CUH_

#include "primitives/operators/built_in/numbers.cuh"

namespace gpuprims::internal {

template <class A>
struct bit_and : arithmetic<A> {
  static __device__ A identity() { return ~A{0}; }
  static __device__ A combine(A a, A b) { return a & b; }
};

template <class A>
struct bit_or : arithmetic<A> {
  static __device__ A identity() { return 0; }
  static __device__ A combine(A a, A b) { return a | b; }
};

template <class A>
struct bit_xor : arithmetic<A> {
  static __device__ A identity() { return 0; }
  static __device__ A combine(A a, A b) { return a ^ b; }
};

template <class U>
struct bitwise_source;

// An XOR is an OR that drops the bits which are set in both operands. Whether to keep those bits is
// a third operand of the same instruction. An AND is the OR of flipped items.
template <class U, class A = accumulator<U>>
struct bitwise : flipped<arithmetic<A>> {
  using whole_operator = operator_of<bitwise_source<U>, bitwise, number_sink<U, bitwise>>;

  static __device__ A identity() { return 0; }

  __device__ A combine(A a, A b) const {
    const auto keeps_both = static_cast<const whole_operator *>(this)->source.keeps_both;
    return (a | b) & (~(a & b) | static_cast<A>(keeps_both));
  }
};

template <class U>
struct bitwise_source : number_source<U, bitwise<U>> {
  using value = accumulator<U>;

  // One branch here halves the instructions for each word.
  template <class Op, class Fold>
  static __device__ auto with_constants(const Op &op, Fold fold) {
    Op known = op;
    if (op.source.keeps_both) {
      known.source.keeps_both = ~uint64_t{0};
      return fold(known);
    }
    known.source.keeps_both = known.source.flip = 0;
    return fold(known);
  }

  // Narrow items are combined a word at a time. The sink drops the bits above an item's.
  template <class Op>
  static __device__ value fold_pack(const Op &op, value total, const pack<U> &items, place) {
    const auto combine = [&](value a, value b) { return op.combine(a, b); };
    auto words = op.source.flipped_words(items);
    value of_pack = fold_tree(words.item, combine);
    if constexpr (sizeof(U) < 4) of_pack = combine(of_pack, of_pack >> 16);
    if constexpr (sizeof(U) < 2) of_pack = combine(of_pack, of_pack >> 8);
    return combine(total, of_pack);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_BITWISE_CUH_
