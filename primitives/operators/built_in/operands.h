// The built-in operators as the host sees them. One kernel often serves several operators, and
// learns from these fields which one to be.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_OPERANDS_H_
#define PRIMITIVES_OPERATORS_BUILT_IN_OPERANDS_H_

#include "primitives/device/kernels.h"

typedef struct {
  const void *in;
  union {
    uint64_t constant;  // The host sets `constant`, and each operator reads one of the other names.
    uint64_t flip;      // is XORed into each number; see `flipped`
    uint64_t sign_bit;  // of an integer item, or 0 if the item is unsigned
    uint64_t magnitude_bits;  // are the bits of an item that tell whether it is zero
    uint64_t squares;         // is 1 if a sum squares its items, and otherwise 0
    float f32_factor;         // is `factor`, which a kernel would otherwise round for each item
  };
  union {
    uint64_t limit;  // The host sets `limit`, and a source that compares reads it by this name.
    uint64_t keeps_both;  // has all bits set in an OR, and none in an XOR
    double factor;        // of every step of a recurrence, if has_factor; `second` is then unused
  };
  bool skip_nan, has_factor;
  bool is_hasty;     // Only a kernel sets this; see statistic.cuh.
  uint8_t type, op;  // are the call's
  const void *second;
} gp_source;

typedef struct {
  void *out;
  union {
    int64_t *out_index;
    double reciprocal;  // of `count`, in a mean
  };
  uint64_t flip;   // is the source's flip, which the sink undoes
  uint64_t count;  // See gp_operation.
  uint8_t type, op;
  bool is_sample;
} gp_sink;

// Every built-in operator has this layout.
typedef struct {
  gp_source source;
  gp_sink sink;
  gp_carry carry;
  uint64_t init_copy;
} gp_operands;

#define GP_UNKNOWN_COUNT UINT64_MAX

// What selects a kernel.
typedef struct {
  gpu_type in_type, out_type;
  gpu_op op;
  uint32_t flags;
  uint64_t count;  // of the items behind each of a reduction's results, or GP_UNKNOWN_COUNT
} gp_operation;

// Returns a family's kernels for an operation, with no variants if this build leaves them out.
typedef gp_kernels gp_kernel_finder(gp_operation operation);

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_OPERANDS_H_
