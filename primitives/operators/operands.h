// The built-in operators as the host sees them.
#ifndef PRIMITIVES_OPERATORS_OPERANDS_H_
#define PRIMITIVES_OPERATORS_OPERANDS_H_

#include "primitives/device/layout.h"

typedef struct {
  const void *in;
  union {
    uint64_t mask;
    float f32_factor;  // `factor`, which a kernel would otherwise round for each item
  };
  union {
    uint64_t limit;  // for a map that compares
    double factor;   // of every step of a recurrence, if it has_factor; `second` is then unused
  };
  bool skip_nan, has_factor;
  bool is_hasty;     // only a kernel sets it; see statistic.cuh
  uint8_t type, op;  // the call's, for a kernel that serves several
  const void *second;
} gp_source;

typedef struct {
  void *out;
  int64_t *out_index;
  uint64_t mask;
  uint64_t count;  // see gp_operation
  uint8_t type, op;
  bool is_sample;
} gp_sink;

// The bytes of every built-in operator.
typedef struct {
  gp_source source;
  gp_sink sink;
  gp_carry carry;
  uint64_t init_copy;
} gp_operands;

// What selects a kernel.
typedef struct {
  gpu_type in_type, out_type;
  gpu_op op;
  uint32_t flags;
  uint64_t count;  // of the items behind each of a reduction's results; UINT64_MAX: only the device
                   // knows
} gp_operation;

// Each kernel takes the family's arguments, then gp_operands.
typedef struct {
  const void *kernel;         // NULL: left out of this build
  const void *second_kernel;  // NULL unless a built scheme launches twice
  gp_sizes sizes;
  uint64_t mask;   // for source and sink, where the kernel is another operator's; see flipped
  uint64_t limit;  // for the source, unless 0
  const void *short_kernel;  // NULL, or what short calls take for `kernel`
} gp_kernels;

#endif  // PRIMITIVES_OPERATORS_OPERANDS_H_
