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

typedef struct {
  const char *name;
  bool takes_floats, widens;
} gp_operator;

extern const gp_type gp_types[GP_TYPE_COUNT];
extern const gp_operator gp_operators[];
extern const size_t gp_operator_count;

#endif  // PRIMITIVES_OPERATORS_TYPES_H_
