// An exact sum as integers: a fixed-point number that spans every double, and counts of what is not
// a number. The layout is that of gpu_exact_sum, which gpuprims.h states.
#ifndef PRIMITIVES_FAMILIES_EXACT_TOTAL_CUH_
#define PRIMITIVES_FAMILIES_EXACT_TOTAL_CUH_

#include "catalog_list.h"
#include "primitives/device/warp.cuh"
#include "primitives/gpuprims.h"

namespace gpuprims::internal {

// A float type, in the accumulator's terms: bit 0 is worth 2^-1074.
struct float_format {
  int width, precision;

  __device__ explicit float_format(gpu_type type) : width(64), precision(53) {
#define GP_IF_FLOAT(constant, kind, bytes, digits) \
  if ((digits) > 0 && type == (constant)) width = 8 * (bytes), precision = (digits);
    GP_FOR_EACH_TYPE(GP_IF_FLOAT)
#undef GP_IF_FLOAT
  }

  __device__ uint64_t sign() const { return uint64_t{1} << (width - 1); }
  __device__ uint64_t implied_one() const { return uint64_t{1} << (precision - 1); }
  __device__ uint64_t infinity() const { return sign() - implied_one(); }
  // The position of the smallest subnormal.
  __device__ int lowest_bit() const {
    return 1074 + 3 - precision - (1 << (width - precision - 1));
  }
};

// An exact_total lives in shared memory.
struct exact_total {
  enum {
    kDigits = 67,
    kNan = kDigits,
    kPlusInfinity,
    kMinusInfinity,
    kItems,
    kNotMinusZero,
    kWords
  };
  static_assert(kWords * sizeof(int64_t) == sizeof(gpu_exact_sum));

  int64_t word[kWords];

  // ---- Any threads may add at once; a __syncthreads() comes before the total is read. ----

  // Shared memory has no 64-bit atomic add, so each half of a word is added to by itself. No word
  // is read between the two additions.
  __device__ uint32_t *halves_of(int index) { return reinterpret_cast<uint32_t *>(&word[index]); }

  // Adds the low 32 bits of `amount` to a word's low half. Returns the rest, with that half's
  // carry.
  __device__ int64_t add_low(int index, int64_t amount) {
    const auto low = static_cast<uint32_t>(amount);
    return (amount >> 32) + (atomicAdd(halves_of(index), low) > ~low);
  }

  __device__ void note(int what) { atomicOr(halves_of(what), 1U); }

  __device__ void note_not_finite(double value) {
    note(value > 0 ? kPlusInfinity : value < 0 ? kMinusInfinity : kNan);
  }

  // Adds amount * 2^position, in bits of the accumulator. Carries ride on the next digit's add, so
  // that a fourth atomic is rare.
  __device__ void add_scaled(int64_t amount, int position) {
    const int digit = position / 32;
    const uint64_t low = static_cast<uint64_t>(amount) << position % 32;
    int64_t rest = add_low(digit, static_cast<uint32_t>(low));
    rest = add_low(digit + 1, rest + static_cast<uint32_t>(low >> 32));
    rest = add_low(digit + 2, rest + (amount >> 32 >> (32 - position % 32)));
    if (rest != 0) atomicAdd(halves_of(digit + 2) + 1, static_cast<uint32_t>(rest));
  }

  // Leaves kItems and kNotMinusZero to the caller.
  __device__ void add_float(uint64_t bits, float_format format) {
    const bool negative = bits & format.sign();
    const uint64_t magnitude = bits & (format.sign() - 1);
    if (magnitude >= format.infinity()) {
      return note(magnitude > format.infinity() ? kNan : negative ? kMinusInfinity : kPlusInfinity);
    }
    const int scale = larger(static_cast<int>(magnitude >> (format.precision - 1)) - 1, 0);
    const auto significand = static_cast<int64_t>(magnitude - scale * format.implied_one());
    add_scaled(negative ? -significand : significand, format.lowest_bit() + scale);
  }

  __device__ void add_double(double value) {
    add_float(bits_as<uint64_t>(value), float_format(GPU_F64));
  }

  // ---- For one thread ----

  // Leaves digits [first, last) in [0, 2^32), and the rest of the value, signed, in digit `last`.
  __device__ void carry(int first, int last, int64_t factor = 1) {
    int64_t carried = 0;
    GP_NO_UNROLL
    for (int i = first; i < last; ++i) {
      carried += word[i] * factor;
      word[i] = static_cast<uint32_t>(carried);
      carried >>= 32;
    }
    word[last] = word[last] * factor + carried;
  }

  // The 64 bits from `position` up, after carry().
  __device__ uint64_t bits_from(int position) const {
    const int64_t *digit = &word[position / 32];
    const uint64_t low = digit[0] | static_cast<uint64_t>(digit[1]) << 32;
    return low >> position % 32 | static_cast<uint64_t>(digit[2]) << 32 << (32 - position % 32);
  }

  // The bits of the nearest float, ties to even. Digits outside [first, last] are zero.
  __device__ uint64_t round(float_format format, int first, int last) {
    if (word[kNan] || (word[kPlusInfinity] && word[kMinusInfinity])) return format.sign() - 1;
    if (word[kPlusInfinity] || word[kMinusInfinity])
      return format.infinity() | (word[kMinusInfinity] ? format.sign() : 0);

    last = smaller<int>(last + 1, kDigits - 1);
    carry(first, last);
    const uint64_t sign = word[last] < 0 ? format.sign() : 0;
    if (sign) carry(first, last, -1);
    while (last > first && word[last] == 0) --last;
    if (word[last] == 0) return word[kItems] && !word[kNotMinusZero] ? format.sign() : 0;
    if (last == kDigits - 1) return sign | format.infinity();

    const int highest = last * 32 + 63 - __clzll(word[last]);
    const int unit = larger(highest - format.precision + 1, format.lowest_bit());
    uint64_t significand = bits_from(unit) & (2 * format.implied_one() - 1);
    if (unit > 0 && bits_from(unit - 1) & 1) {  // half a unit or more is left over
      bool more_than_half = word[(unit - 1) / 32] & ((int64_t{1} << (unit - 1) % 32) - 1);
      for (int i = first; i < (unit - 1) / 32; ++i) more_than_half |= word[i] != 0;
      significand += more_than_half || significand & 1;
    }
    // The implied one adds into the exponent, which handles both subnormals and a carry out.
    return sign | smaller((unit - format.lowest_bit()) * format.implied_one() + significand,
                          format.infinity());
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_EXACT_TOTAL_CUH_
