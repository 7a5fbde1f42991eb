// The element types on the CPU, written apart from the library and from CUDA's conversions.
#ifndef TESTS_SUPPORT_REFERENCE_NUMBERS_H_
#define TESTS_SUPPORT_REFERENCE_NUMBERS_H_

#include <gpuprims.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TYPE_COUNT = GPU_F64 + 1 };

typedef struct {
  const char *name;
  size_t bytes;
  bool is_signed;
  int precision;  // significand bits of a float; 0 for integers
} type_facts;

extern const type_facts number_types[TYPE_COUNT];

// A long double holds every value of every type exactly.
long double number_at(gpu_type type, const void *array, size_t index);
// Floats round to nearest even; integers must be in range.
void set_number(gpu_type type, void *array, size_t index, long double value);
long double round_to(gpu_type type, long double value);

// Any NaN is the same as any other, and -0 is not +0.
bool is_same_number(long double a, long double b);

// Integers as 64 bits, sign-extended on the way out and wrapped on the way in.
uint64_t integer_at(gpu_type type, const void *array, size_t index);
void set_bits(gpu_type type, void *array, size_t index, uint64_t bits);

uint64_t next_random(uint64_t *state);

static inline int64_t random_below(uint64_t *state, int64_t limit) {
  return (int64_t)(next_random(state) >> 8) % limit;
}

typedef enum {
  DATA_MIXED,     // mixed signs and magnitudes, arranged so that the operator does not saturate
  DATA_EXACT,     // floats whose sums and products need no rounding in any order
  DATA_WITH_NAN,  // mixed, with a few NaN
} data_kind;

void fill_numbers(gpu_type type, gpu_op op, data_kind kind, uint64_t seed, void *array, size_t n);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_SUPPORT_REFERENCE_NUMBERS_H_
