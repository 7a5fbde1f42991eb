// What a provider tells the planner about an operator and its kernels. This file is plain C,
// because C++ fills its structs in and the host reads them.
#ifndef PRIMITIVES_DEVICE_KERNELS_H_
#define PRIMITIVES_DEVICE_KERNELS_H_

#include "primitives/device/sizes.h"

// A family may have several kernels for one operator, and its layout picks one of these *variants*
// for each call. The family's args.h names them, from 0. The last is the same in every family: the
// kernel that a second launch runs.
typedef int gp_variant;
enum { GP_ONLY_VARIANT = 0, GP_FINISHING_VARIANT = 3, GP_VARIANTS };

// Returns a bit for each variant that some call of such an operator would take.
typedef uint32_t gp_variant_rule(gp_sizes sizes, bool has_length);

// Each family's args.h declares the entry point through which gpuprims.cuh makes its calls. The
// header passes a gp_template for an operator; see operators/template/interface.h.
struct gp_template;

#define GP_EVERY_SCHEME UINT32_MAX

typedef struct {
  gp_sizes sizes;
  uint32_t variants;                              // has a bit for each that exists
  const void *(*address_of)(gp_variant variant);  // is NULL if the kernels are compiled at run time
  // Bit s says that the kernels have the code of gpu_scheme s. With no bit set, the kernels have
  // just one scheme of the caller's choice, and own_scheme_flags is what that scheme asks of a
  // launch.
  uint32_t schemes, own_scheme_flags;
  uint64_t constant, limit;  // tell a shared kernel which operator to be; see operands.h
} gp_kernels;

typedef struct {
  uint32_t bytes, alignment;
} gp_extent;

// A kernel takes its operator as one argument, into which the host writes the call's addresses.
typedef struct {
  gp_extent item, result, init;
  struct {
    uint32_t in, out, carry, init_copy;
  } offset;  // is where each member lies in the operator argument
  bool reads_array, writes_array;
  bool may_lack_input;      // A call may leave `in` out, and then takes other kernels.
  bool result_may_be_init;  // The result and `init` have one type.
  bool takes_second, takes_params;
} gp_operator_facts;

#endif  // PRIMITIVES_DEVICE_KERNELS_H_
