// A gpu_condition as a Test. Every comparison of every type asks whether an item's bits, made to
// rise with the item's value, lie in one range. So one kernel serves each width.
#ifndef PRIMITIVES_FAMILIES_SELECT_COMPARISON_CUH_
#define PRIMITIVES_FAMILIES_SELECT_COMPARISON_CUH_

#include "primitives/families/select/kernel.cuh"
#include "primitives/operators/built_in/operands.h"

namespace gpuprims::internal {

// Items are signed integers here, whose extension keeps the order of unsigned ones too.
template <class Signed>
struct bit_range {
  using word = either<sizeof(Signed) == 8, uint64_t, uint32_t>;
  static constexpr int top = 8 * sizeof(word) - 1;
  static constexpr word magnitude = (word{1} << (8 * sizeof(Signed) - 1)) - 1;

  word flip;  // of a negative item's bits
  word low, span;
  bool is_empty, is_inverted;

  __device__ word ordered(Signed item) const {
    const auto bits = static_cast<word>(item);  // NOLINT(bugprone-signed-char-misuse)
    return bits ^ (-(bits >> top) & flip);
  }

  __device__ bit_range(gp_format format, gpu_compare compare, Signed value)
      : flip(format.infinity ? magnitude : 0), is_inverted(compare == GPU_NE) {
    const word highest = format.infinity    ? format.infinity
                         : format.is_signed ? magnitude
                                            : ~word{0};
    const word lowest = ~highest;
    // The bits that equal the value. A float has two zeros, and nothing equals NaN.
    const bool is_zero = format.infinity && (value & magnitude) == 0;
    const word first = is_zero ? ~word{0} : ordered(value);
    const word last = is_zero ? 0 : first;
    const bool is_nan = format.infinity && (value & magnitude) > highest;

    const bool takes_lower = compare == GPU_LT || compare == GPU_LE;
    const bool takes_higher = compare == GPU_GT || compare == GPU_GE;
    low = takes_lower ? lowest : compare == GPU_GT ? last + 1 : first;
    span = (takes_higher ? highest : compare == GPU_LT ? first - 1 : last) - low;
    is_empty =
        is_nan || (compare == GPU_LT && first == lowest) || (compare == GPU_GT && last == highest);
  }

  __device__ uint64_t flags_within(const flagged_tile &tile, const Signed *items) const {
    if constexpr (sizeof(Signed) == 1) {
      const uint32_t lows = (low & 0xff) * 0x01010101, spans = (span & 0xff) * 0x01010101;
      return tile.flags_of_bytes(items + tile.begin, [=](auto bytes) {
        return __vsetleu4(__vsub4(bytes.four, lows), spans);
      });
    } else {
      return tile.flags_where([&](int i) { return ordered(items[i]) - low <= span; });
    }
  }

  __device__ uint64_t operator()(const flagged_tile &tile, const Signed *items) const {
    // A branch round this line would let the compiler put off the range until the items are here.
    const uint64_t within = flags_within(tile, items);
    return (is_empty ? 0 : within) ^ (is_inverted ? tile.all_flags() : 0);
  }
};

template <class Signed>
struct comparison : gp_operands {
  static constexpr bool takes_index = false;
  using item = Signed;

  static constexpr gp_sizes sizes() { return {}; }

  static __device__ selection_functors<> functors() { return {}; }

  __device__ bit_range<Signed> ready(const gp_select_args &args) const {
    const Signed value = args.value ? *static_cast<const Signed *>(args.value)
                                    : static_cast<Signed>(args.value_copy);
    return {args.format, args.compare, value};
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SELECT_COMPARISON_CUH_
