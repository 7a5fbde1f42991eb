// What each gpu_op means, for the tests and the benchmark. A new one is a row in operators.c.
#ifndef TESTS_SUPPORT_REFERENCE_OPERATORS_H_
#define TESTS_SUPPORT_REFERENCE_OPERATORS_H_

#include "tests/support/reference/numbers.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { OP_COUNT = GPU_RECURRENCE + 1 };

typedef struct {
  size_t operands;
  uint64_t integer;
  long double real, lost, magnitude;  // `lost` compensates a sum, so that it outdoes f64 by far
  int64_t index;
} running_total;

typedef struct {
  const char *name;
  bool widens;

  // Without these, integers go the way of reals.
  uint64_t integer_identity;
  uint64_t (*combine)(uint64_t a, uint64_t b);

  // Without these it takes no floats. An identity out of the type's range means that range's end.
  long double real_identity;
  void (*add_real)(running_total *total, long double x, int64_t index);  // from the second operand

  // The most error, in units of roundoff. Without it there is none.
  long double (*error)(const running_total *total, double depth);
} op_facts;

extern const op_facts number_ops[OP_COUNT];

// These have only a name above, and are judged by statistics.c.
static inline bool is_statistic(gpu_op op) { return op > GPU_XOR; }

static inline bool takes_second(gpu_op op) { return op == GPU_DOT || op == GPU_RECURRENCE; }
static inline size_t values_in_result(gpu_op op) {
  return op == GPU_MIN_MAX || op == GPU_MEAN_VARIANCE ? 2 : 1;
}
bool takes_init(gpu_op op);

// Whether the library offers this combination.
bool is_offered(gpu_primitive primitive, gpu_type in_type, gpu_type out_type, gpu_op op);

// Whether it is plain arithmetic besides, which is also compared with CUB's.
bool is_basic(gpu_type in_type, gpu_type out_type, gpu_op op);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_SUPPORT_REFERENCE_OPERATORS_H_
