// What the host knows of each gpu_type and gpu_op. Both tables come from catalog.bzl.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_TYPES_H_
#define PRIMITIVES_OPERATORS_BUILT_IN_TYPES_H_

#include <stdbool.h>

#include "primitives/gpuprims.h"

typedef enum { GP_SIGNED, GP_UNSIGNED, GP_FLOAT } gp_number_kind;

typedef struct {
  const char *name;
  gp_number_kind kind;
  uint32_t bytes;
  uint32_t precision;  // of a float, in bits, with the implied one
} gp_type;

// Which out_type an operator takes; rules.c says what each means.
typedef enum { GP_SAME, GP_WIDER, GP_REAL, GP_TRUTH, GP_COUNT } gp_result;

enum {
  GP_REDUCES = 1 << 0,
  GP_SCANS = 1 << 1,
  GP_TAKES_INTEGERS = 1 << 2,
  GP_TAKES_FLOATS = 1 << 3,
  GP_TAKES_INIT = 1 << 4,
  GP_TAKES_SECOND = 1 << 5,
  GP_TAKES_WIDE = 1 << 6,
  GP_TAKES_SAMPLE = 1 << 7,
  GP_GIVES_PAIRS = 1 << 8,
};

typedef struct {
  const char *name;
  gp_result result;
  unsigned traits;
} gp_operator;

extern const gp_type gp_types[];
extern const gp_operator gp_operators[];
extern const size_t gp_type_count, gp_operator_count;

static inline bool gp_is_float(gpu_type type) { return gp_types[type].kind == GP_FLOAT; }

// Whether a sum of one type may be written as the other, which is wider.
bool gp_widens(gpu_type from, gpu_type to);

static inline bool gp_operator_has(gpu_op op, unsigned trait) {
  return (size_t)op < gp_operator_count && gp_operators[op].traits & trait;
}

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_TYPES_H_
