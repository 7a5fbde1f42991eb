// The provider of operators from gpu_op_compile(). Its state is the call's gp_program.
#include "primitives/host/call/check.h"
#include "primitives/host/call/submit.h"
#include "primitives/operators/compiled/handles.h"
#include "primitives/operators/providers.h"

// clearing.cu defines this function, which returns NULL unless a built scheme has a second launch.
const void *gp_clearing_kernel(void);

static const gp_facts *facts_of(const gp_call *call) {
  return &((const gp_program *)call->provider_state)->facts;
}

static gpu_status examine(gp_call *call) {
  gp_program *program = NULL;
  GP_TRY(gp_use_operator(call->op, &program));
  call->provider_state = program;
  if (!call->family->kernels->kernel_set) {
    return GP_INVALID(
        "`op` is a compiled operator, which an arg-reduction does not take; keep the index in its "
        "`state`, and call a plain reduction");
  }
  if (call->in_type != GPU_CUSTOM || call->out_type != GPU_CUSTOM) {
    return GP_INVALID(
        "`op` is a compiled operator, which has types of its own; make a call that takes in_type "
        "and out_type, and pass GPU_CUSTOM for both");
  }
  call->facts = program->facts.for_planner;
  call->facts.reads_array = call->arrays.in != NULL;
  return gp_check_count(call->work.n, GP_MOST_ITEMS);
}

static gpu_status check_options(const gp_call *call) {
  const gpu_options *options = &call->options;
  const uint32_t bytes = facts_of(call)->params_bytes;
  if (options->second)
    return GP_INVALID("options.second is for the built-in operators; point to it in `params`");
  if (options->params_bytes == bytes || (!options->params && options->params_bytes == 0))
    return GPU_OK;
  return GP_INVALID("options.params_bytes is %u, and the operator's `params` has %u",
                    options->params_bytes, bytes);
}

static gp_input_kind input_of(const gp_call *call) {
  if (call->lacks_input) return GP_NO_INPUT;
  return facts_of(call)->load_reads_memory ? GP_FETCHED_INPUT : GP_ARRAY_INPUT;
}

// Each variant takes NVRTC up to a second, so a call offers only those that its options can take.
static gpu_status choose_kernels(gp_call *call) {
  gp_variant_rule *rule = call->family->kernels->variants;
  const gp_facts *facts = facts_of(call);
  const gp_sizes sizes = input_of(call) == GP_ARRAY_INPUT ? facts->of_array : facts->of_fetches;
  const uint32_t variants = rule ? rule(sizes, call->options.length) : 1U << GP_ONLY_VARIANT;
  const uint32_t finishing = gp_clearing_kernel() ? 1U << GP_FINISHING_VARIANT : 0;
  call->kernels =
      (gp_kernels){.sizes = sizes, .variants = variants | finishing, .schemes = GP_EVERY_SCHEME};
  return GPU_OK;
}

static gpu_status find(const gp_call *call, gp_variant variant, gp_function *found) {
  const gp_kernel_sources *sources = call->family->kernels;
  if (variant == GP_FINISHING_VARIANT && !sources->finishes_itself)
    return gp_look_up_own(call->context, gp_clearing_kernel(), found);
  const gp_wanted_kernel wanted = {.header = sources->header,
                                   .kernel_set = sources->kernel_set,
                                   .variant = variant == GP_FINISHING_VARIANT ? 0 : variant,
                                   .input = input_of(call)};
  gp_program *program = call->provider_state;
  GP_TRY(gp_load_kernel(&program->kernels, wanted, call->context, found));
  // Another thread may have been first with this kernel, and still be compiling the other variants.
  found->was_used = false;
  return GPU_OK;
}

static gpu_status queue(gp_call *call) {
  const gp_facts *facts = facts_of(call);
  _Alignas(GP_MAX_STATE_BYTES) unsigned char op[GP_MAX_COMPILED_BYTES] = {0};
  if (call->options.params) {
    memcpy(op + facts->source_params_offset, call->options.params, facts->params_bytes);
    memcpy(op + facts->sink_params_offset, call->options.params, facts->params_bytes);
  }
  GP_TRY(gp_lend_to_any_graph(call->provider_state, call->stream));
  return gp_launch_with_operator(call, op);
}

static void release(gp_call *call) { gp_leave_program(call->provider_state); }

const gp_provider gp_compiled_provider = {.flags = GPU_REVERSE | GPU_INIT_EACH,
                                          .least_scratch_bytes = GP_MIN_CALLERS_SCRATCH_BYTES,
                                          .examine = examine,
                                          .check_options = check_options,
                                          .choose_kernels = choose_kernels,
                                          .find = find,
                                          .queue = queue,
                                          .release = release};
