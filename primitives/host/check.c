#include "primitives/host/check.h"

#include "primitives/compiled/calls.h"
#include "primitives/compiled/handles.h"
#include "primitives/host/buffers.h"
#include "primitives/operators/rules.h"
#include "primitives/operators/types.h"

enum { FIRST_OPTIONS_BYTES = offsetof(gpu_options, workspace) + sizeof(gpu_workspace *) };

static const struct {
  uint32_t flag;
  const char *refusal;
} flags[] = {
    {GPU_SKIP_NAN, "GPU_SKIP_NAN applies only to the built-in operators; skip in your own"},
    {GPU_REVERSE, "options.flags has GPU_REVERSE, which applies to scans only"},
    {GPU_EXACT, "GPU_EXACT applies only to the sum of a whole array of floats"},
    {GPU_WIDE,
     "GPU_WIDE applies only to the built-in sums, products, dots and recurrences of floats, and "
     "not with GPU_EXACT"},
    {GPU_SAMPLE, "GPU_SAMPLE applies only to GPU_VARIANCE, GPU_STD and GPU_MEAN_VARIANCE"},
};

gpu_status gp_check_type(const char *name, gpu_type type) {
  if ((unsigned)type < GP_TYPE_COUNT) return GPU_OK;
  if (type == GPU_CUSTOM) {
    return GP_INVALID(
        "`%s` is %d, GPU_CUSTOM, which is no gpu_type here: it is for the items and results of an "
        "`op` from gpu_op_compile()",
        name, (int)type);
  }
  return GP_INVALID("`%s` is %d, which is no gpu_type", name, (int)type);
}

gpu_status gp_check_count(size_t n, size_t most) {
  return n <= most ? GPU_OK : GP_INVALID("`n` is %zu, and its size in bytes overflows", n);
}

static gpu_status check_shape(gp_call *call) {
  const gpu_call *shape = &call->shape;
  if (gp_is_handle(shape->op)) {
    GP_TRY(gp_check_compiled(call));
    return gp_check_count(shape->n, GP_MOST_ITEMS);
  }
  if ((unsigned)shape->op >= gp_operator_count)
    return GP_INVALID("`op` is %d, which is no gpu_op", (int)shape->op);
  GP_TRY(gp_check_type("in_type", shape->in_type));
  GP_TRY(gp_check_type("out_type", shape->out_type));
  return gp_check_count(shape->n, PTRDIFF_MAX >> __builtin_ctzl(gp_types[shape->out_type].bytes));
}

gpu_status gp_read_options(gp_call *call, const gpu_options *options) {
  if (!options) return GPU_OK;
  return gp_read_struct("options", options, FIRST_OPTIONS_BYTES, &call->options,
                        sizeof(call->options));
}

static gpu_status check_length(const gp_call *call) {
  if (!call->family->takes_length) {
    return GP_INVALID(
        "options.length applies only to the items of a flat call, a selection or a call on keys; "
        "in segments, let the last offset end them");
  }
  const gpu_type type = call->options.length_type;
  if (type == 0 || type == GPU_I32 || type == GPU_I64) return GPU_OK;
  return GP_INVALID("options.length_type must be GPU_I32 or GPU_I64");
}

bool gp_has_no_items(const gp_call *call) { return call->shape.n == 0; }

gpu_status gp_check_combines_nothing(const gp_call *call) {
  const gpu_options *options = &call->options;
  if (!options->flags && !options->init && !options->second) return GPU_OK;
  return GP_INVALID("options.%s is set, but selections and runs have no operator; leave it out",
                    options->flags  ? "flags"
                    : options->init ? "init"
                                    : "second");
}

gpu_status gp_check_for_family(gp_call *call, uint32_t flags_taken) {
  const uint32_t refused = call->options.flags & ~flags_taken;
  for (size_t i = 0; refused && i < sizeof(flags) / sizeof(flags[0]); ++i) {
    if (refused & flags[i].flag) return GP_INVALID("%s", flags[i].refusal);
  }
  if (refused) return GP_INVALID("options.flags has unknown bits, 0x%x", refused);
  if (call->options.params && !call->program && call->shape.op != GPU_RECURRENCE) {
    return GP_INVALID(
        "options.params is only for an `op` from gpu_op_compile(), and for GPU_RECURRENCE; leave "
        "it NULL");
  }
  if (call->options.length) GP_TRY(check_length(call));
  if (call->family->check) GP_TRY(call->family->check(call));
  call->is_empty = call->family->is_empty && call->family->is_empty(call);
  return GPU_OK;
}

gpu_status gp_check(gp_call *call, const gpu_options *options) {
  GP_TRY(gp_read_options(call, options));
  GP_TRY(check_shape(call));
  if (call->family->hand_over) call->family = call->family->hand_over(call);
  GP_TRY(gp_check_for_family(call, call->family->flags & (call->program ? GPU_REVERSE : ~0U)));
  if (!call->program) GP_TRY(gp_check_operator(&call->shape, &call->options));
  call->family->list_buffers(call);
  gp_add_length(call, (void *)&call->operands.carry.length);
  gp_add_workspace(call);
  return GPU_OK;
}
