// The monoids behind each gpu_op. Their values are accumulators.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_ARITHMETIC_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_ARITHMETIC_CUH_

#include "primitives/device/operator.cuh"

namespace gpuprims::internal {

template <class T>
constexpr bool is_signed_integer = is_one_of<T, int8_t, int16_t, int32_t, int64_t>;

template <class T>
constexpr bool is_float =
    !is_signed_integer<T> && !is_one_of<T, uint8_t, uint16_t, uint32_t, uint64_t>;

template <class T>
constexpr bool is_narrow_integer = !is_float<T> && sizeof(T) < 4;

template <class T>
using bits_of = either<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
constexpr bits_of<T> kSignBit = bits_of<T>{1} << (8 * sizeof(T) - 1);

// An accumulator has at least 32 bits: floats need the precision, and narrow integers would only
// cost masking.
template <class T>
using accumulator =
    either<sizeof(T) >= 4, T,
           either<is_float<T>, float, either<is_signed_integer<T>, int32_t, uint32_t>>>;

template <class T>
__device__ bool is_nan(T value) {
  if constexpr (is_float<T>) return value != value;  // NOLINT(misc-redundant-expression)
  return false;
}

template <class T>
__device__ bool same_bits(T a, T b) {
  return bits_as<bits_of<T>>(a) == bits_as<bits_of<T>>(b);
}

template <class T>
__device__ T flip_bits(T number, uint64_t flip) {
  return bits_as<T>(bits_as<bits_of<T>>(number) ^ static_cast<bits_of<T>>(flip));
}

// Returns the integer that an unsigned `number` stands for; see gp_source.sign_bit. A number of 64
// bits has no more bits to fill, and keeps its own.
template <class U, class Wider = either<sizeof(U) < 4, int32_t, int64_t>>
__device__ Wider sign_extended(U number, uint64_t sign_bit) {
  const auto sign = static_cast<uint32_t>(sign_bit);
  return static_cast<Wider>(number ^ sign) - static_cast<Wider>(sign);
}

template <class A>
__device__ A infinity() {
  return static_cast<A>(bits_as<double>(uint64_t{0x7ff} << 52));
}

constexpr int kDoubleBias = 1023;

__device__ inline int biased_exponent(double x) {
  return static_cast<int>(bits_as<uint64_t>(x) >> 52) & 0x7ff;
}

// `exponent` is biased. The result is 0 if the exponent is too low.
__device__ inline double power_of_two(int exponent) {
  return bits_as<double>(static_cast<uint64_t>(larger(exponent, 0)) << 52);
}

__device__ inline float magnitude_of(float x) { return fabsf(x); }
__device__ inline double magnitude_of(double x) { return fabs(x); }

template <class A>
__device__ bool is_finite(A number) {
  return magnitude_of(number) < infinity<A>();
}

// The result is rounded once. The library's kernels fuse nothing else.
__device__ inline float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
__device__ inline double multiply_add(double a, double b, double c) { return fma(a, b, c); }

template <class A>
struct arithmetic : monoid_defaults {
  using value = A;
  static constexpr bool is_exact = !is_float<A>, is_flipped = false;
};

// Sums and products of integers use unsigned types, so they wrap.
template <class A>
struct sum : arithmetic<A> {
  static constexpr bool empty_is_zero = is_float<A>, nests = is_float<A>;
  static __device__ A identity() { return -A{0}; }  // x + -0 is x, even for x = -0
  static __device__ A combine(A a, A b) { return a + b; }
};

// A slice of narrow integers cannot overflow 32 bits, and 64-bit additions cost double.
template <class Op>
struct narrow_sum_folder {
  int32_t so_far;

  template <class Slice, class Where>
  __device__ void begin(const Op &, const Slice &, Where) {
    so_far = 0;
  }

  template <class Item, int count, class Where>
  __device__ void add(const Op &op, const Item (&items)[count], int, Where) {
    GP_UNROLL
    for (const Item item : items) so_far += static_cast<int32_t>(op.source.map(item, place{}));
  }

  template <class Slice, class Where>
  __device__ typename Op::value total(const Op &, const Slice &, Where) const {
    return int64_t{so_far};
  }
};

// A float sum under GPU_SKIP_NAN must tell "every item was skipped" (+0) from "only -0" (-0), so
// its identity is a marker: a signalling NaN, which no addition returns.
template <class A>
struct sum_of_present : arithmetic<A> {
  static constexpr bool nests = true;

  static __device__ A identity() {
    return bits_as<A>(static_cast<bits_of<A>>(sizeof(A) == 8 ? 0x7ff0000000000001 : 0x7f800001));
  }
  static __device__ bool is_absent(A value) { return same_bits(value, identity()); }
  static __device__ A combine(A a, A b) { return is_absent(a) ? b : is_absent(b) ? a : a + b; }

  // In this form the compiler tests the addends once for a whole slice, and not for each output.
  template <class Op, int levels>
  static __device__ A add_prefix(const Op &, const prefix<A, levels> &before, A later) {
    const auto or_zero = [](A value) { return is_absent(value) ? sum<A>::identity() : value; };
    bool are_absent = true;
    A total = later;
    A of_addends = sum<A>::identity();
    GP_UNROLL
    for (const A addend : before.addend) {
      are_absent &= is_absent(addend);
      total = or_zero(addend) + total;
      of_addends = or_zero(addend) + of_addends;
    }
    return !is_absent(later) ? total : are_absent ? identity() : of_addends;
  }
};

template <class A>
struct product : arithmetic<A> {
  static __device__ A identity() { return 1; }
  static __device__ A combine(A a, A b) { return a * b; }
};

// The identity is that of the items' type, T.
template <class T, bool is_min, class A = accumulator<T>>
struct extremum : arithmetic<A> {
  static constexpr bool is_exact = true, is_slow = is_same<A, double>;

  static __device__ A identity() {
    if constexpr (is_float<T>) {
      return is_min ? infinity<A>() : -infinity<A>();
    } else {
      const auto lowest = static_cast<T>(is_signed_integer<T> ? kSignBit<T> : 0);
      return is_min ? static_cast<T>(~lowest) : lowest;
    }
  }

  static __device__ A combine(A a, A b) {
    if constexpr (!is_float<T>) {
      return is_min ? smaller(a, b) : larger(a, b);
    } else {
      if constexpr (sizeof(A) == 4) {
        if (has_nan_min_max()) return is_min ? nan_min(a, b) : nan_max(a, b);
      }
      const bool a_wins = (is_min ? a < b : a > b) | is_nan(a);
      const auto winner = bits_as<bits_of<A>>(a_wins ? a : b);
      // Of two zeros the result was the second, so the first's sign still has a say.
      const bits_of<A> sign = bits_as<bits_of<A>>(a) & kSignBit<A>;
      const A result = bits_as<A>(is_min ? winner | sign : winner & (sign | ~kSignBit<A>));
      return sizeof(A) == 4 && is_nan(result) ? bits_as<A>(~kSignBit<A>)
                                              : result;  // as nan_min gives
    }
  }
};

// The source and the sink of a flipped monoid XOR each number with gp_source.flip. Flipping lets
// the unsigned maximum's kernel serve the minimum and the signed types too, and the OR's kernel
// serve the AND.
template <class Monoid>
struct flipped : Monoid {
  static constexpr bool is_flipped = true;
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_ARITHMETIC_CUH_
