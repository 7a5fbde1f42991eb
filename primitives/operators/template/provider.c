// The provider of the operators of gpuprims.cuh. Its state is the header's gp_template.
#include "primitives/host/call/check.h"
#include "primitives/host/call/submit.h"
#include "primitives/operators/providers.h"
#include "primitives/operators/template/handles.h"

static const gp_template *template_of(const gp_call *call) { return call->provider_state; }

static gpu_status take_index_type(gp_call *call, gpu_type of_pointers) {
  if (call->options.index_type && call->options.index_type != of_pointers)
    return GP_INVALID("options.index_type is not the type that `out_count` points to; leave it 0");
  call->options.index_type = of_pointers;
  return GPU_OK;
}

static gpu_status examine(gp_call *call) {
  const gp_template *given = template_of(call);
  call->facts = given->facts;
  if (given->index_type) GP_TRY(take_index_type(call, given->index_type));
  return gp_check_count(call->work.n, GP_MOST_ITEMS);
}

static gpu_status check_options(const gp_call *call) {
  if (!template_of(call)->kernels.schemes && call->options.scheme != GPU_SCHEME_DEFAULT)
    return GP_INVALID("options.scheme is set, but so is the template's Scheme; leave one out");
  if (call->options.second)
    return GP_INVALID("options.second is for the built-in operators; read both arrays in load(i)");
  return GPU_OK;
}

static gpu_status choose_kernels(gp_call *call) {
  call->kernels = template_of(call)->kernels;
  return GPU_OK;
}

static gpu_status find(const gp_call *call, gp_variant variant, gp_function *found) {
  const gp_template *given = template_of(call);
  const void *handle = NULL;
  GP_TRY(gp_cuda((cudaError_t)given->get_handle(given->kernels.address_of(variant), &handle),
                 "finding the kernel"));
  return gp_look_up_callers(call->context, handle, &given->last_uses[variant], found);
}

static gpu_status queue(gp_call *call) {
  return gp_launch_with_operator(call, template_of(call)->op);
}

const gp_provider gp_template_provider = {.flags = GPU_REVERSE | GPU_INIT_EACH,
                                          .least_scratch_bytes = GP_MIN_CALLERS_SCRATCH_BYTES,
                                          .examine = examine,
                                          .check_options = check_options,
                                          .choose_kernels = choose_kernels,
                                          .find = find,
                                          .queue = queue};
