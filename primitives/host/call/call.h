// One call, from any interface. An entry point fills in the first part of a gp_call and submits it.
// The host then checks it (check.c), plans it (plan.c), binds its buffers (buffers.c) and queues it
// (submit.c). The host reaches all that differs between calls through two tables:
//
// - The call's *family* knows its memory and its layout.
// - The call's *provider* knows its operator, and supplies the kernels.
#ifndef PRIMITIVES_HOST_CALL_CALL_H_
#define PRIMITIVES_HOST_CALL_CALL_H_

#include <string.h>

#include "primitives/device/kernels.h"
#include "primitives/host/call/work.h"
#include "primitives/host/cuda/lookup.h"
#include "primitives/host/cuda/memory.h"
#include "primitives/host/scratch/host_result.h"
#include "schemes/table.h"

typedef struct gp_call gp_call;

// A family leaves these flags for the operator to take or refuse.
enum { GP_OPERATOR_FLAGS = GPU_SKIP_NAN | GPU_WIDE | GPU_SAMPLE };

typedef struct gp_family {
  uint32_t flags;  // are the flags that the family takes
  bool scans, finds_index, takes_length, takes_index_type, takes_rows;
  bool combines_nothing;  // The family's calls have no gpu_op, no flags and no `init`.
  gp_auto_kind auto_kind;
  const struct gp_kernel_sources *kernels;  // Only providers read this.

  void (*list_buffers)(gp_call *call);
  // Sizes call->launch, sets the kernel's arguments with GP_SET_ARGS, and picks the kernel.
  gp_variant (*lay_out)(gp_call *call);

  // The functions from here on may be NULL. hand_over() names the family that is to have the call,
  // once the options are known.
  const struct gp_family *(*hand_over)(const gp_call *call);
  gpu_status (*check)(const gp_call *call);
  bool (*has_no_outputs)(const gp_call *call);
  // Returns the items behind each of a reduction's results. If the function is NULL, only the
  // device knows.
  uint64_t (*items_per_result)(const gp_call *call);
  // The scratch that serves any data of up to this call's size, if the launch's own might not.
  uint64_t (*most_scratch)(const gp_call *call);
} gp_family;

// The host calls these functions in this order.
typedef struct {
  uint32_t flags;              // are the flags that any of the provider's operators takes
  size_t least_scratch_bytes;  // in a gpu_plan, so that the figure serves every shorter call

  // Refuses an operator or types that do not exist, and sets call->facts.
  gpu_status (*examine)(gp_call *call);
  // Refuses options that the operator does not go with.
  gpu_status (*check_options)(const gp_call *call);
  // Sets call->kernels.
  gpu_status (*choose_kernels)(gp_call *call);
  // Loads one of call->kernels in call->context, unless that kernel is loaded already.
  gpu_status (*find)(const gp_call *call, gp_variant variant, gp_function *found);
  // Makes the kernel's operator argument, and hands it to gp_launch_with_operator().
  gpu_status (*queue)(gp_call *call);
  // Gives up whatever examine() holds, however the call ended. This function may be NULL.
  void (*release)(gp_call *call);
} gp_provider;

// These are the caller's addresses until binding makes them the device's.
typedef struct {
  const void *in, *second;
  void *out;
  int64_t *out_index;
} gp_arrays;

enum { GP_MAX_BUFFERS = 9, GP_MAX_ARGS_BYTES = 1440 };

// A checked call points into itself, and so is never copied.
struct gp_call {
  const char *name;  // for profilers
  const gp_family *family;
  const void *request;  // the arguments that only the family understands, such as a view
  const gp_provider *provider;
  void *provider_state;
  gpu_op op;  // These three are for the built-in and the compiled operators.
  gpu_type in_type, out_type;
  gp_work work;  // The entry point sets `n` and is_exclusive; checking and planning set the rest.
  gp_arrays arrays;
  gp_carry carry;
  const gpu_options *given_options;
  gpu_stream stream;
  bool is_described;  // The call fills in *plan, and does not run.
  gpu_plan *plan;
  bool is_shard;  // The carry gets other shards' partials after planning.

  // Checking sets these.
  gpu_options options;
  gpu_rows rows;  // is a copy of *options.rows, with both pitches filled in
  gp_operator_facts facts;
  bool has_no_outputs;
  int buffer_count;
  gp_buffer buffers[GP_MAX_BUFFERS];

  // Planning sets these.
  gp_context *context;
  bool lacks_input;  // See gp_operator_facts.may_lack_input.
  gp_kernels kernels;
  gpu_scheme scheme;
  gp_launch launch;
  union {
    gp_grid grid;
    unsigned char bytes[GP_MAX_ARGS_BYTES];
  } args;  // the family's argument to the kernel

  // Binding sets these.
  gp_state init_copy;           // of an `init` in plain host memory
  gp_host_result *host_result;  // NULL unless an output is in plain host memory
};

#define GP_SET_ARGS(call, made)                                                      \
  do {                                                                               \
    const __typeof__(made) gp_made = (made);                                         \
    _Static_assert(sizeof(gp_made) <= GP_MAX_ARGS_BYTES, "raise GP_MAX_ARGS_BYTES"); \
    memcpy(&(call)->args, &gp_made, sizeof(gp_made));                                \
  } while (0)

// Where a field of the family's arguments will be, so that binding can put an address there.
#define GP_ARGUMENT(call, args_type, field) ((call)->args.bytes + offsetof(args_type, field))

#endif  // PRIMITIVES_HOST_CALL_CALL_H_
