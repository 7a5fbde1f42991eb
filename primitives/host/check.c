#include "primitives/host/check.h"

#include "primitives/host/buffers.h"
#include "primitives/operators/types.h"

enum { FIRST_OPTIONS_BYTES = offsetof(gpu_options, workspace) + sizeof(gpu_workspace *) };

static const struct {
  uint32_t flag;
  const char *refusal;
} flags[] = {
    {GPU_SKIP_NAN, "GPU_SKIP_NAN applies only to the built-in operators; skip in your own"},
    {GPU_REVERSE, "options.flags has GPU_REVERSE, which applies to scans only"},
    {GPU_EXACT, "GPU_EXACT applies only to the sum of a whole array of floats"},
};

static gpu_status check_type(const char *name, gpu_type type) {
  if ((unsigned)type < GP_TYPE_COUNT) return GPU_OK;
  return GP_INVALID("`%s` is %d, which is no gpu_type", name, (int)type);
}

static bool widens(gpu_type from, gpu_type to) {
  if (gp_types[from].kind != gp_types[to].kind) return false;
  if (gp_types[from].kind == GP_FLOAT) return gp_types[to].bytes == 2 * gp_types[from].bytes;
  return gp_types[to].bytes > gp_types[from].bytes && gp_types[to].bytes >= 4;
}

static gpu_status check_operation(const gpu_call *shape) {
  GP_TRY(check_type("in_type", shape->in_type));
  GP_TRY(check_type("out_type", shape->out_type));
  const char *in_name = gp_types[shape->in_type].name;
  if ((unsigned)shape->op >= gp_operator_count)
    return GP_INVALID("`op` is %d, which is no gpu_op", (int)shape->op);
  const gp_operator *op = &gp_operators[shape->op];
  if (!op->takes_floats && gp_types[shape->in_type].kind == GP_FLOAT) {
    return GP_INVALID("`op` is %s, which needs an integer type, not %s", op->name, in_name);
  }
  if (shape->out_type != shape->in_type &&
      !(op->widens && widens(shape->in_type, shape->out_type))) {
    return GP_INVALID(
        "`out_type` cannot be %s for %s input: it equals in_type, except that sums widen integers "
        "to 32 or 64 bits of the same signedness, f16 and bf16 to f32, and f32 to f64",
        gp_types[shape->out_type].name, in_name);
  }
  ptrdiff_t bytes = 0;
  if (__builtin_mul_overflow(shape->n, gp_types[shape->out_type].bytes, &bytes)) {
    return GP_INVALID("`n` is %zu, and its size in bytes overflows", shape->n);
  }
  return GPU_OK;
}

gpu_status gp_read_options(gp_call *call, const gpu_options *options) {
  if (!options) return GPU_OK;
  return gp_read_struct("options", options, FIRST_OPTIONS_BYTES, &call->options,
                        sizeof(call->options));
}

gpu_status gp_check_for_family(gp_call *call, uint32_t flags_taken) {
  const uint32_t refused = call->options.flags & ~flags_taken;
  for (size_t i = 0; refused && i < sizeof(flags) / sizeof(flags[0]); ++i) {
    if (refused & flags[i].flag) return GP_INVALID("%s", flags[i].refusal);
  }
  if (refused) return GP_INVALID("options.flags has unknown bits, 0x%x", refused);
  if (call->family->check) GP_TRY(call->family->check(call));
  call->is_empty = call->family->is_empty && call->family->is_empty(call);
  return GPU_OK;
}

gpu_status gp_check(gp_call *call, const gpu_options *options) {
  GP_TRY(gp_read_options(call, options));
  GP_TRY(check_operation(&call->shape));
  if (call->family->hand_over) call->family = call->family->hand_over(call);
  GP_TRY(gp_check_for_family(call, call->family->flags));
  call->operands.source.skip_nan = call->options.flags & GPU_SKIP_NAN;
  call->family->list_buffers(call);
  gp_add_workspace(call);
  return GPU_OK;
}
