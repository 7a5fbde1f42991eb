// The source and the sink that join arithmetic to arrays of a gpu_type.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_NUMBERS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_NUMBERS_CUH_

#include "primitives/operators/built_in/arithmetic.cuh"
#include "primitives/operators/built_in/operands.h"

namespace gpuprims::internal {

template <class In, class Monoid>
struct number_source : gp_source, source_defaults {
  using item = In;
  using value = typename Monoid::value;
  static constexpr bool is_narrow_sum = is_same<Monoid, sum<value>> && is_narrow_integer<In>;
  template <class Op>
  using folder = either<is_narrow_sum, narrow_sum_folder<Op>, plain_folder<Op>>;

  __device__ const In *array() const { return static_cast<const In *>(in); }

  // The host has chosen between the two sums already. Here and in map() the conversion comes first:
  // the compiler does not move a half's conversion out of a condition, and would make it twice.
  __device__ bool skips(In number) const {
    const bool is_missing = is_nan(static_cast<accumulator<In>>(number));
    const bool may_skip = is_same<Monoid, sum_of_present<value>> || skip_nan;
    return !is_same<Monoid, sum<value>> && may_skip && is_missing;
  }

  __device__ value widen(In number) const {
    if constexpr (Monoid::is_flipped) return flip_bits(value{number}, flip);
    return static_cast<value>(static_cast<accumulator<In>>(number));
  }

  __device__ value map(In number, place) const {
    const value wide = widen(number);
    return skips(number) ? Monoid::identity() : wide;
  }

  // One XOR flips all the narrow items of a word.
  __device__ pack<value> flipped_words(const pack<In> &items) const {
    constexpr value each_item = ~value{0} / static_cast<In>(~value{0});  // has their lowest bits
    auto words = bits_as<pack<value>>(items);
    GP_UNROLL
    for (value &word : words.item) word ^= static_cast<value>(flip) * each_item;
    return words;
  }

  template <class Op>
  static __device__ value fold_pack(const Op &op, value total, const pack<In> &items, place first) {
    if constexpr (is_narrow_sum) {
      // A pack of narrow integers cannot overflow 32 bits, and 64-bit additions cost double.
      accumulator<In> of_pack = 0;
      if constexpr (sizeof(In) == 1) {
        GP_UNROLL
        for (const auto four : bits_as<pack<accumulator<In>>>(items).item)
          of_pack = __dp4a(four, accumulator<In>{0x01010101}, of_pack);
      } else {
        GP_UNROLL
        for (const In number : items.item) of_pack += number;
      }
      return total + static_cast<value>(of_pack);
    } else if constexpr (Monoid::is_flipped && sizeof(In) < 4) {
      GP_UNROLL
      for (const In number : bits_as<pack<In>>(op.source.flipped_words(items)).item)
        total = op.combine(total, number);
      return total;
    } else {
      return source_defaults::fold_pack(op, total, items, first);
    }
  }
};

// Widens unsigned items, which stand for signed ones if gp_source.sign_bit is set.
template <class In, class Value>
struct extending_source : gp_source, source_defaults {
  using item = In;

  __device__ const In *array() const { return static_cast<const In *>(in); }

  __device__ Value map(In number, place) const {
    return static_cast<Value>(sign_extended(number, sign_bit));
  }

  // So few narrow items cannot overflow 32 bits, and 64 would double the shuffles and additions.
  template <class Op>
  static __device__ auto for_sweeps(const Op &) {
    return sum<either<sizeof(In) < 4, int32_t, Value>>{};
  }
};

template <class Out, class Monoid>
struct number_sink : gp_sink, sink_defaults {
  using output = Out;
  using value = typename Monoid::value;
  static constexpr bool is_built_in = true, is_lossless = !is_float<Out>;
  static constexpr bool rounds = is_float<Out> && sizeof(Out) < sizeof(value);
  static constexpr bool marks_absence = is_same<Monoid, sum_of_present<value>>;

  __device__ Out *array() const { return static_cast<Out *>(out); }

  __device__ Out finish(value result) const {
    if constexpr (Monoid::is_flipped) result = flip_bits(result, flip);
    if constexpr (marks_absence) result = Monoid::is_absent(result) ? 0 : result;
    return static_cast<Out>(result);
  }

  __device__ value resume(Out init) const {
    const auto given = static_cast<value>(init);
    if constexpr (Monoid::is_flipped) return flip_bits(given, flip);
    if constexpr (marks_absence) {
      if (Monoid::is_absent(given)) return bits_as<value>(~bits_of<value>{0});  // still NaN
    }
    return given;
  }

  __device__ void store(uint64_t at, value result, uint64_t) const { array()[at] = finish(result); }
};

template <class In, class Out, class Monoid>
using number_op = operator_of<number_source<In, Monoid>, Monoid, number_sink<Out, Monoid>>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_NUMBERS_CUH_
