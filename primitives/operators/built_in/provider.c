// The provider of gpu_op's constants, and of the kernels of calls that have no operator.
#include "primitives/host/call/check.h"
#include "primitives/host/call/submit.h"
#include "primitives/operators/built_in/rules.h"
#include "primitives/operators/built_in/types.h"
#include "primitives/operators/providers.h"

static gp_extent extent_of(gpu_type type) {
  const uint32_t bytes = gp_types[type].bytes;
  return (gp_extent){.bytes = bytes, .alignment = bytes};
}

static gpu_status check_count(const gp_call *call, gpu_type widest) {
  return gp_check_count(call->work.n, PTRDIFF_MAX >> __builtin_ctzl(gp_types[widest].bytes));
}

static gpu_status examine(gp_call *call) {
  gp_operator_facts *facts = &call->facts;
  *facts = (gp_operator_facts){.offset = {.in = offsetof(gp_operands, source.in),
                                          .out = offsetof(gp_operands, sink.out),
                                          .carry = offsetof(gp_operands, carry),
                                          .init_copy = offsetof(gp_operands, init_copy)},
                               .reads_array = true,
                               .writes_array = true,
                               .result_may_be_init = true};
  if (call->family->combines_nothing) {  // The entry point has checked the type.
    facts->item = extent_of(call->in_type);
    return check_count(call, call->in_type);
  }
  if ((unsigned)call->op >= gp_operator_count)
    return GP_INVALID("`op` is %d, which is no gpu_op", (int)call->op);
  GP_TRY(gp_check_type("in_type", call->in_type));
  GP_TRY(gp_check_type("out_type", call->out_type));
  facts->item = extent_of(call->in_type);
  facts->init = facts->result = extent_of(call->out_type);
  if (gp_operator_has(call->op, GP_GIVES_PAIRS)) facts->result.bytes *= 2;
  facts->takes_second = gp_operator_has(call->op, GP_TAKES_SECOND);
  facts->takes_params = call->op == GPU_RECURRENCE;
  return check_count(call, call->out_type);
}

static gpu_status check_options(const gp_call *call) {
  return call->family->combines_nothing ? GPU_OK : gp_check_operator(call);
}

static uint64_t items_per_result(const gp_call *call) {
  const bool host_knows = call->family->items_per_result && !call->options.length &&
                          !(call->options.flags & GPU_SKIP_NAN) && !call->is_shard;
  return host_knows ? call->family->items_per_result(call) : GP_UNKNOWN_COUNT;
}

static gpu_status choose_kernels(gp_call *call) {
  call->kernels = call->family->kernels->built_in((gp_operation){.in_type = call->in_type,
                                                                 .out_type = call->out_type,
                                                                 .op = call->op,
                                                                 .flags = call->options.flags,
                                                                 .count = items_per_result(call)});
  if (call->kernels.variants) return GPU_OK;
  const bool has_op = !call->family->combines_nothing;
  return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                 "this call's kernel for %s%s%s was left out of this build; add it to --kernels",
                 gp_types[call->in_type].name, has_op ? " and " : "",
                 has_op ? gp_operators[call->op].name : "");
}

static gpu_status find(const gp_call *call, gp_variant variant, gp_function *found) {
  return gp_look_up_own(call->context, call->kernels.address_of(variant), found);
}

// A recurrence's kernel stages a second input even when it has one factor for every step. The first
// input stands in, because it is in the L2 already. Along axes, one item of it is broadcast.
static void use_one_factor(gp_source *source, const gp_call *call) {
  source->has_factor = true;
  memcpy(&source->factor, call->options.params, sizeof(source->factor));
  source->f32_factor = (float)source->factor;
  source->second = call->arrays.in;
}

static gpu_status queue(gp_call *call) {
  gp_operands operands = {.source = {.constant = call->kernels.constant,
                                     .limit = call->kernels.limit,
                                     .skip_nan = call->options.flags & GPU_SKIP_NAN,
                                     .type = (uint8_t)call->in_type,
                                     .op = (uint8_t)call->op,
                                     .second = call->arrays.second},
                          .sink = {.out_index = call->arrays.out_index,
                                   .flip = call->kernels.constant,
                                   .count = items_per_result(call),
                                   .type = (uint8_t)call->out_type,
                                   .op = (uint8_t)call->op,
                                   .is_sample = call->options.flags & GPU_SAMPLE}};
  if (call->op == GPU_MEAN) operands.sink.reciprocal = 1 / (double)operands.sink.count;
  if (call->options.params) use_one_factor(&operands.source, call);
  return gp_launch_with_operator(call, &operands);
}

const gp_provider gp_built_in_provider = {.flags = UINT32_MAX,
                                          .least_scratch_bytes = GP_MIN_SCRATCH_BYTES,
                                          .examine = examine,
                                          .check_options = check_options,
                                          .choose_kernels = choose_kernels,
                                          .find = find,
                                          .queue = queue};
