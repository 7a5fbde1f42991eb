// One call of any primitive. An entry point fills in its first part, and the host then checks it
// (check.c), plans it (plan.c), binds its buffers (buffers.c) and queues it (run.c). Whatever
// differs between primitives is in the call's family.
#ifndef PRIMITIVES_HOST_CALL_H_
#define PRIMITIVES_HOST_CALL_H_

#include <string.h>

#include "primitives/compiled/program.h"
#include "primitives/host/host_result.h"
#include "primitives/host/memory.h"
#include "primitives/operators/operands.h"
#include "primitives/operators/types.h"
#include "schemes/table.h"

typedef struct gp_call gp_call;

// The flags that a family leaves to the operator to take or refuse.
enum { GP_OPERATOR_FLAGS = GPU_SKIP_NAN | GPU_WIDE | GPU_SAMPLE };

// A family's kernels for a compiled operator, as constant C++ in which that is gp_op.
typedef struct {
  const char *header;
  const char *kernel, *short_kernel;  // as in gp_kernels
  bool finishes_itself;               // in a second launch; otherwise that clears the scratch
} gp_kernel_names;

typedef struct gp_family {
  uint32_t flags;  // those that it takes
  bool takes_length;
  bool counts_on_device;  // only that knows how many results there are, and of how many items

  // These three may be NULL. The first names the family that is to have the call, given its
  // options.
  const struct gp_family *(*hand_over)(const gp_call *call);
  gpu_status (*check)(const gp_call *call);
  bool (*is_empty)(const gp_call *call);

  void (*list_buffers)(gp_call *call);
  gp_kernels (*find_kernels)(gp_operation operation);
  // NULL if it takes no compiled operator.
  gp_kernel_names (*name_kernels)(const gp_call *call, gp_sizes sizes);
  // Sizes call->launch, and ends with GP_SET_ARGS.
  void (*lay_out)(gp_call *call, gp_device device, gp_sizes sizes);
  // What serves any data of up to this call's size. NULL if the scratch of its launch does.
  uint64_t (*most_scratch)(const gp_call *call, gp_sizes sizes);
} gp_family;

enum { GP_MAX_BUFFERS = 9, GP_MAX_ARGS_BYTES = 960 };

// It points into itself once checked, so it is never copied.
struct gp_call {
  const gp_family *family;
  const char *name;  // for profilers
  gpu_call shape;
  gpu_view view;         // its size is 0 unless the call works along axes
  bool is_shard;         // its gp_carry gets its partials only after planning
  gp_operands operands;  // the caller's addresses, until binding makes them the device's

  // Checking sets these.
  gpu_options options;
  gp_program *program;  // NULL unless the operator is compiled; left when the call is over
  bool keeps_order;     // its operator is compiled, and does not say that it commutes
  bool is_empty;        // it has nothing to write
  int buffer_count;
  gp_buffer buffers[GP_MAX_BUFFERS];

  // Planning sets these.
  gp_context *context;
  const gp_scheme *scheme;
  bool lacks_input;  // which only a compiled operator may
  bool is_short;     // it has a short kernel, and once it is laid out, it takes that
  gp_launch launch;
  void *arguments[2];
  union {
    gp_grid grid;
    unsigned char bytes[GP_MAX_ARGS_BYTES];
  } args;  // the family's

  gp_state state_copy;          // a compiled operator's init_copy
  gp_host_result *host_result;  // binding borrows one, if an output is in plain host memory
};

static inline gp_extent gp_extent_of(gpu_type type) {
  return (gp_extent){(uint32_t)gp_types[type].bytes, (uint32_t)gp_types[type].bytes};
}

static inline gp_extent gp_item_of(const gp_call *call) {
  return call->program ? call->program->facts.item : gp_extent_of(call->shape.in_type);
}

static inline gp_extent gp_result_of(const gp_call *call) {
  if (call->program) return call->program->facts.result;
  gp_extent result = gp_extent_of(call->shape.out_type);
  if (gp_operator_has(call->shape.op, GP_GIVES_PAIRS)) result.bytes *= 2;
  return result;
}

#define GP_SET_ARGS(call, made)                                                      \
  do {                                                                               \
    const __typeof__(made) gp_made = (made);                                         \
    _Static_assert(sizeof(gp_made) <= GP_MAX_ARGS_BYTES, "raise GP_MAX_ARGS_BYTES"); \
    memcpy(&(call)->args, &gp_made, sizeof(gp_made));                                \
  } while (0)

#endif  // PRIMITIVES_HOST_CALL_H_
