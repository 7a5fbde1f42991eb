#include "primitives/operators/built_in/rules.h"

#include "primitives/operators/built_in/types.h"

gpu_status gp_check_type(const char *name, gpu_type type) {
  if ((unsigned)type < gp_type_count) return GPU_OK;
  if (type == GPU_CUSTOM) {
    return GP_INVALID(
        "`%s` is %d, GPU_CUSTOM, which is no gpu_type here: it is for the items and results of an "
        "`op` from gpu_op_compile()",
        name, (int)type);
  }
  return GP_INVALID("`%s` is %d, which is no gpu_type", name, (int)type);
}

// Returns NULL if `out` suits the operator, and otherwise what `out` should have been.
static const char *better_result(gp_result result, gpu_type in, gpu_type out) {
  switch (result) {
    case GP_SAME: return out == in ? NULL : "the same as in_type";
    case GP_TRUTH: return out == GPU_U8 ? NULL : "GPU_U8";
    case GP_COUNT:
      return !gp_is_float(out) && gp_types[out].bytes >= 4 ? NULL : "an integer of 32 or 64 bits";
    case GP_REAL:
      if (!gp_is_float(in)) return out == GPU_F32 || out == GPU_F64 ? NULL : "GPU_F32 or GPU_F64";
      break;
    case GP_WIDER: break;
  }
  if (out == in || gp_widens(in, out)) return NULL;
  return gp_is_float(in)
             ? "the same as in_type, or the next wider float: f32 for f16 and bf16, f64 for f32"
             : "the same as in_type, or a wider integer of 32 or 64 bits";
}

static gpu_status check_types(const gp_call *call, const gp_operator *op) {
  const char *in_name = gp_types[call->in_type].name;
  if (!(op->traits & (gp_is_float(call->in_type) ? GP_TAKES_FLOATS : GP_TAKES_INTEGERS))) {
    return GP_INVALID("`op` is %s, which needs %s type, not %s", op->name,
                      gp_is_float(call->in_type) ? "an integer" : "a float", in_name);
  }
  const char *better = better_result(op->result, call->in_type, call->out_type);
  if (!better) return GPU_OK;
  return GP_INVALID("`out_type` cannot be %s for %s of %s; make it %s",
                    gp_types[call->out_type].name, op->name, in_name, better);
}

static gpu_status check_primitive(const gp_call *call, const gp_operator *op) {
  if (op->traits & (call->work.scans ? GP_SCANS : GP_REDUCES)) return GPU_OK;
  if (!call->work.scans)
    return GP_INVALID("`op` is %s, which only scans; take the last output of a scan", op->name);
  return GP_INVALID(
      "`op` is %s, which only reduces; build a running one from scans of GPU_SUM, GPU_MIN, GPU_MAX "
      "or GPU_COUNT_NONZERO, or scan your own operator, from gpu_op_compile() or gpuprims.cuh",
      op->name);
}

static gpu_status check_flags(const gp_call *call, const gp_operator *op, uint32_t flags) {
  const bool takes_wide =
      call->in_type == GPU_F64 || (op->traits & GP_TAKES_WIDE && gp_is_float(call->in_type));
  if (flags & GPU_WIDE && !takes_wide) {
    return GP_INVALID(
        "GPU_WIDE applies to sums, products, dots and recurrences of floats, not to %s of %s; "
        "leave it out",
        op->name, gp_types[call->in_type].name);
  }
  if (flags & GPU_SAMPLE && !(op->traits & GP_TAKES_SAMPLE)) {
    return GP_INVALID("GPU_SAMPLE applies to variances and deviations, not to %s; leave it out",
                      op->name);
  }
  if (flags & GPU_SKIP_NAN && call->op == GPU_RECURRENCE) {
    return GP_INVALID(
        "GPU_SKIP_NAN does not apply to GPU_RECURRENCE; to skip a step, give it an item of 0 and a "
        "`second` of 1");
  }
  return GPU_OK;
}

gpu_status gp_check_operator(const gp_call *call) {
  const gpu_options *options = &call->options;
  const gp_operator *op = &gp_operators[call->op];
  GP_TRY(check_primitive(call, op));
  GP_TRY(check_types(call, op));
  GP_TRY(check_flags(call, op, options->flags));
  if (options->init && !(op->traits & GP_TAKES_INIT)) {
    return GP_INVALID(
        "%s cannot go on from options.init; leave that out, and reduce all the items in one call",
        op->name);
  }
  if (options->second && !(op->traits & GP_TAKES_SECOND)) {
    return GP_INVALID(
        "options.second is set, but %s has one input; leave it NULL, or use GPU_DOT or "
        "GPU_RECURRENCE",
        op->name);
  }
  if (options->params && (options->second || options->params_bytes != sizeof(double))) {
    return GP_INVALID(
        "options.params is a recurrence's one factor; point it at a double, make "
        "options.params_bytes 8, and leave options.second NULL");
  }
  const bool lacks_second = op->traits & GP_TAKES_SECOND && !options->second && !options->params;
  if (lacks_second && call->work.n > 0 && !call->is_described)
    return GP_INVALID("%s has two inputs; set options.second to the other, of in's type", op->name);
  return GPU_OK;
}

gpu_status gp_check_gives_one_value(gpu_op op) {
  if (!gp_operator_has(op, GP_GIVES_PAIRS)) return GPU_OK;
  return GP_INVALID(
      "%s writes two values, and a typed call has room for one; call gpu_reduce() with room for "
      "both",
      gp_operators[op].name);
}
