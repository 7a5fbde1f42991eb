// What the host knows of each gpu_type and gpu_op.
#ifndef PRIMITIVES_OPERATORS_TYPES_H_
#define PRIMITIVES_OPERATORS_TYPES_H_

#include <stdbool.h>

#include "primitives/gpuprims.h"

enum { GP_TYPE_COUNT = GPU_F64 + 1 };

typedef struct {
  const char *name;
  size_t bytes;
  enum { GP_SIGNED, GP_UNSIGNED, GP_FLOAT } kind;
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

extern const gp_type gp_types[GP_TYPE_COUNT];
extern const gp_operator gp_operators[];
extern const size_t gp_operator_count;

static inline bool gp_operator_has(gpu_op op, unsigned trait) {
  return (size_t)op < gp_operator_count && gp_operators[op].traits & trait;
}

#endif  // PRIMITIVES_OPERATORS_TYPES_H_
