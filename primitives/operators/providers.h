// The three providers of operators and kernels, and how an entry point starts a call with each.
//
//   built_in/   gpu_op's constants, whose kernels are in the library
//   compiled/   operators from gpu_op_compile(), whose kernels NVRTC makes at run time
//   template/   operators of gpuprims.cuh, whose kernels are in the caller's program
#ifndef PRIMITIVES_OPERATORS_PROVIDERS_H_
#define PRIMITIVES_OPERATORS_PROVIDERS_H_

#include "primitives/host/call/call.h"
#include "primitives/operators/built_in/operands.h"
#include "primitives/operators/template/interface.h"

extern const gp_provider gp_built_in_provider, gp_compiled_provider, gp_template_provider;

// Where the first two providers find a family's kernels. The third is handed them in each call.
typedef struct gp_kernel_sources {
  gp_kernel_finder *built_in;

  // The other fields are for compiled operators. A family that leaves them out takes no compiled
  // operator.
  const char *header, *kernel_set;  // the C++ name of the set, and the file that defines it
  gp_variant_rule *variants;        // NULL if there is only one
  bool finishes_itself;             // Variant 0 is its own second launch, so the set is not tiled.
} gp_kernel_sources;

// A compiled operator's gpu_op is a handle, from this number on.
enum { GP_FIRST_HANDLE = 65536 };

// A call of the C API that has no operator, and reads items of `type`.
static inline gp_call gp_call_on_items(const char *name, gpu_type type, size_t n,
                                       const gpu_options *options, gpu_stream stream) {
  return (gp_call){.name = name,
                   .provider = &gp_built_in_provider,
                   .in_type = type,
                   .work.n = n,
                   .given_options = options,
                   .stream = stream};
}

// Any other call of the C API.
static inline gp_call gp_call_of_op(const char *name, const void *in, gpu_type in_type, void *out,
                                    gpu_type out_type, size_t n, gpu_op op,
                                    const gpu_options *options, gpu_stream stream) {
  return (gp_call){
      .name = name,
      .provider = (int)op >= GP_FIRST_HANDLE ? &gp_compiled_provider : &gp_built_in_provider,
      .op = op,
      .in_type = in_type,
      .out_type = out_type,
      .work.n = n,
      .arrays = {.in = in, .out = out},
      .given_options = options,
      .stream = stream};
}

// A call of gpuprims.cuh.
static inline gp_call gp_call_of_template(gp_template *given, size_t n) {
  return (gp_call){.name = "gpuprims.cuh",
                   .provider = &gp_template_provider,
                   .provider_state = given,
                   .work.n = n,
                   .arrays = {.in = given->in, .out = given->out},
                   .given_options = given->options,
                   .stream = given->stream,
                   .is_described = given->plan != NULL,
                   .plan = given->plan};
}

static inline void gp_only_describe(gp_call *call, gpu_plan *plan) {
  call->is_described = true;
  call->plan = plan;
}

#endif  // PRIMITIVES_OPERATORS_PROVIDERS_H_
