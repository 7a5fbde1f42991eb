#include "primitives/compiled/calls.h"

#include "primitives/compiled/handles.h"
#include "primitives/compiled/kernels.h"
#include "primitives/host/launcher.h"
#include "primitives/host/lookup.h"

static gpu_status check_params(const gpu_options *options, uint32_t bytes) {
  if (options->params_bytes == bytes || (!options->params && options->params_bytes == 0))
    return GPU_OK;
  return GP_INVALID("options.params_bytes is %u, and the operator's `params` has %u",
                    options->params_bytes, bytes);
}

gpu_status gp_check_compiled(gp_call *call) {
  const gpu_call *shape = &call->shape;
  GP_TRY(gp_use_operator(shape->op, &call->program));
  if (!call->family->name_kernels) {
    return GP_INVALID(
        "`op` is a compiled operator, which an arg-reduction does not take; keep the index in its "
        "`state`, and call a plain reduction");
  }
  if (shape->in_type != GPU_CUSTOM || shape->out_type != GPU_CUSTOM) {
    return GP_INVALID(
        "`op` is a compiled operator, which has types of its own; make a call that takes in_type "
        "and out_type, and pass GPU_CUSTOM for both");
  }
  if (call->options.second)
    return GP_INVALID("options.second is for the built-in operators; point to it in `params`");
  call->keeps_order = !call->program->facts.commutes;
  return check_params(&call->options, call->program->facts.params.bytes);
}

static gp_input_kind input_of(const gp_call *call) {
  if (call->lacks_input) return GP_NO_INPUT;
  return call->program->facts.load_reads_memory ? GP_FETCHED_INPUT : GP_ARRAY_INPUT;
}

static gp_sizes sizes_of(const gp_call *call) {
  const gp_facts *facts = &call->program->facts;
  return input_of(call) == GP_ARRAY_INPUT ? facts->of_array : facts->of_fetches;
}

gp_kernels gp_name_kernels(const gp_call *call) {
  const gp_kernel_names names = call->family->name_kernels(call, sizes_of(call));
  return (gp_kernels){.kernel = names.kernel,
                      .second_kernel = names.finishes_itself ? names.kernel : gp_clearing_kernel(),
                      .sizes = sizes_of(call),
                      .short_kernel = names.short_kernel};
}

gpu_status gp_look_up_compiled(const gp_call *call, const void *kernel, gp_function *found) {
  const gp_kernel_names names = call->family->name_kernels(call, sizes_of(call));
  if (kernel != names.kernel && kernel != names.short_kernel)
    return gp_look_up_own(call->context, kernel, found);
  const gp_wanted_kernel wanted = {names.header, kernel, input_of(call)};
  return gp_load_kernel(&call->program->kernels, wanted, call->context, found);
}

gpu_status gp_queue_compiled(const gp_call *call, gpu_stream stream) {
  const gp_facts *facts = &call->program->facts;
  const gp_operands *operands = &call->operands;
  _Alignas(GP_MAX_STATE_BYTES) unsigned char op[GP_MAX_COMPILED_BYTES] = {0};
  memcpy(op + facts->offset.in, (const void *)&operands->source.in, sizeof(void *));
  memcpy(op + facts->offset.out, (const void *)&operands->sink.out, sizeof(void *));
  memcpy(op + facts->offset.carry, &operands->carry, sizeof(gp_carry));
  memcpy(op + facts->offset.init_copy, &call->state_copy, facts->state.bytes);
  if (call->options.params) {
    memcpy(op + facts->offset.source_params, call->options.params, facts->params.bytes);
    memcpy(op + facts->offset.sink_params, call->options.params, facts->params.bytes);
  }
  gp_launch launch = call->launch;
  launch.arguments = (void *[]){call->arguments[0], op};
  GP_TRY(gp_lend_to_any_graph(call->program, stream));
  return gp_queue_launch(call->context, &launch, call->options.workspace, stream);
}
