#include "tests/support/reference/numbers.h"

#include <math.h>
#include <string.h>

const type_facts number_types[TYPE_COUNT] = {
    {"i8", 1, true, 0},   {"u8", 1, false, 0},  {"i16", 2, true, 0},  {"u16", 2, false, 0},
    {"i32", 4, true, 0},  {"u32", 4, false, 0}, {"i64", 8, true, 0},  {"u64", 8, false, 0},
    {"f16", 2, true, 11}, {"bf16", 2, true, 8}, {"f32", 4, true, 24}, {"f64", 8, true, 53},
};

uint64_t integer_at(gpu_type type, const void *array, size_t index) {
  const size_t bytes = number_types[type].bytes;
  uint64_t bits = 0;
  memcpy(&bits, (const char *)array + index * bytes, bytes);
  const uint64_t sign = number_types[type].is_signed ? UINT64_C(1) << (8 * bytes - 1) : 0;
  return (bits ^ sign) - sign;
}

void set_bits(gpu_type type, void *array, size_t index, uint64_t bits) {
  memcpy((char *)array + index * number_types[type].bytes, &bits, number_types[type].bytes);
}

// The 16-bit floats, from their definition.
static double decode_half(int precision, uint64_t bits) {
  const int one = 1 << (precision - 1);
  const int top_exponent = 0x7fff / one;
  const int exponent = (int)(bits & 0x7fff) / one;
  const int fraction = (int)(bits & 0x7fff) % one;
  const int scale = (exponent ? exponent : 1) - top_exponent / 2 - (precision - 1);
  double magnitude = ldexp(exponent ? one + fraction : fraction, scale);
  if (exponent == top_exponent) magnitude = fraction ? NAN : INFINITY;
  return bits & 0x8000 ? -magnitude : magnitude;
}

static uint64_t encode_half(int precision, long double value) {
  const int one = 1 << (precision - 1);
  const int infinity = 0x7fff / one * one;
  const int lowest = 1 - 0x7fff / one / 2;
  const uint64_t sign = signbit(value) ? 0x8000 : 0;
  if (isnan(value)) return 0x7fff;
  if (isinf(value)) return sign | infinity;
  const int exponent = value == 0 || ilogbl(value) < lowest ? lowest : ilogbl(value);
  const long bits =
      (long)(exponent - lowest) * one + lrintl(ldexpl(fabsl(value), precision - 1 - exponent));
  return sign | (bits < infinity ? bits : infinity);
}

long double number_at(gpu_type type, const void *array, size_t index) {
  if (type == GPU_F32) return ((const float *)array)[index];
  if (type == GPU_F64) return ((const double *)array)[index];
  const uint64_t bits = integer_at(type, array, index);
  if (number_types[type].precision) return decode_half(number_types[type].precision, bits);
  return number_types[type].is_signed ? (long double)(int64_t)bits : (long double)bits;
}

void set_number(gpu_type type, void *array, size_t index, long double value) {
  if (type == GPU_F32) {
    ((float *)array)[index] = (float)value;
  } else if (type == GPU_F64) {
    ((double *)array)[index] = (double)value;
  } else if (number_types[type].precision) {
    set_bits(type, array, index, encode_half(number_types[type].precision, value));
  } else {
    set_bits(type, array, index, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
  }
}

long double round_to(gpu_type type, long double value) {
  union {
    float f32;
    double f64;
  } stored;
  set_number(type, &stored, 0, value);
  return number_at(type, &stored, 0);
}

bool is_same_number(long double a, long double b) {
  return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

uint64_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  const uint64_t mixed = (*state ^ *state >> 32) * 0xd6e8feb86659fd93U;
  return mixed ^ mixed >> 32;
}

// About `times` in n draws.
static bool rarely(uint64_t *state, uint64_t times, size_t n) {
  return next_random(state) % n < times;
}

static uint64_t random_integer(gpu_type type, gpu_op op, uint64_t *state, size_t n) {
  const uint64_t bits = next_random(state);
  const uint64_t rare_bit =
      rarely(state, 6, n) ? UINT64_C(1) << bits % (8 * number_types[type].bytes) : 0;
  switch (op) {
    case GPU_PROD: return bits | 1;  // even factors soon give zero
    case GPU_AND: return ~rare_bit;
    case GPU_OR: return rare_bit;
    case GPU_MIN:
    case GPU_MAX: return rare_bit ? bits : 60 + bits % 8;  // a few outliers among many ties
    default: return bits;
  }
}

static double random_float(gpu_op op, data_kind kind, uint64_t *state, size_t n) {
  const double unit = (double)(next_random(state) >> 11) * 0x1p-52 - 1;
  if (kind == DATA_WITH_NAN && rarely(state, 3, n + 3)) return NAN;
  if (op == GPU_PROD) {
    const double factor = kind == DATA_EXACT ? 2 : 1 + unit / 8;
    return copysign(rarely(state, kind == DATA_EXACT ? 4 : 200, n) ? factor : 1, unit);
  }
  if (kind == DATA_EXACT) return (int)(unit * 5);
  return unit * (double)(1 << next_random(state) % 12) / 1024;
}

// Such that either answer is likely.
static bool is_zero_for(gpu_op op, uint64_t *state, size_t n) {
  if (op == GPU_COUNT_NONZERO) return next_random(state) % 2;
  return rarely(state, 1, n) == (op == GPU_ALL);
}

void fill_numbers(gpu_type type, gpu_op op, data_kind kind, uint64_t seed, void *array, size_t n) {
  const bool tests_for_zero = op >= GPU_ANY && op <= GPU_COUNT_NONZERO;
  for (size_t i = 0; i < n; ++i) {
    if (tests_for_zero && is_zero_for(op, &seed, n)) {
      set_number(type, array, i, i % 2 ? -0.0L : 0);
    } else if (tests_for_zero && i % 3 == 0) {
      set_bits(type, array, i, UINT64_C(1) << next_random(&seed) % (8 * number_types[type].bytes));
    } else if (number_types[type].precision) {
      set_number(type, array, i, random_float(op, kind, &seed, n));
    } else {
      set_bits(type, array, i, random_integer(type, op, &seed, n));
    }
  }
}
