// Which types, operators and options go together.
#include "primitives/host/call.h"
#include "primitives/host/memory.h"

enum { FIRST_OPTIONS_BYTES = offsetof(gpu_options, workspace) + sizeof(gpu_workspace *) };

typedef enum { SIGNED, UNSIGNED, FLOAT } type_family;

static const struct {
  const char *name;
  size_t bytes;
  type_family family;
} types[] = {
    [GPU_I8] = {"GPU_I8", 1, SIGNED},   [GPU_U8] = {"GPU_U8", 1, UNSIGNED},
    [GPU_I16] = {"GPU_I16", 2, SIGNED}, [GPU_U16] = {"GPU_U16", 2, UNSIGNED},
    [GPU_I32] = {"GPU_I32", 4, SIGNED}, [GPU_U32] = {"GPU_U32", 4, UNSIGNED},
    [GPU_I64] = {"GPU_I64", 8, SIGNED}, [GPU_U64] = {"GPU_U64", 8, UNSIGNED},
    [GPU_F16] = {"GPU_F16", 2, FLOAT},  [GPU_BF16] = {"GPU_BF16", 2, FLOAT},
    [GPU_F32] = {"GPU_F32", 4, FLOAT},  [GPU_F64] = {"GPU_F64", 8, FLOAT},
};

size_t gp_type_bytes(gpu_type type) { return types[type].bytes; }

static gpu_status check_type(const char *name, gpu_type type) {
  if ((unsigned)type < sizeof(types) / sizeof(types[0])) return GPU_OK;
  return GP_INVALID("`%s` is %d, which is no gpu_type", name, (int)type);
}

static bool widens(gpu_type from, gpu_type to) {
  if (types[from].family != types[to].family) return false;
  if (types[from].family == FLOAT) return types[to].bytes == 2 * types[from].bytes;
  return types[to].bytes > types[from].bytes && types[to].bytes >= 4;
}

static gpu_status check_operation(const gpu_call *shape) {
  GP_TRY(check_type("in_type", shape->in_type));
  GP_TRY(check_type("out_type", shape->out_type));
  const char *in_name = types[shape->in_type].name;
  if ((unsigned)shape->op > GPU_XOR)
    return GP_INVALID("`op` is %d, which is no gpu_op", (int)shape->op);
  if (shape->op >= GPU_AND && types[shape->in_type].family == FLOAT) {
    return GP_INVALID("`op` is bitwise, which needs an integer type, not %s", in_name);
  }
  if (shape->out_type != shape->in_type &&
      !(shape->op == GPU_SUM && widens(shape->in_type, shape->out_type))) {
    return GP_INVALID(
        "`out_type` cannot be %s for %s input: it equals in_type, except that sums widen integers "
        "to 32 or 64 bits of the same signedness, f16 and bf16 to f32, and f32 to f64",
        types[shape->out_type].name, in_name);
  }
  if (shape->n > PTRDIFF_MAX / types[shape->out_type].bytes) {
    return GP_INVALID("`n` is %zu, and its size in bytes overflows", shape->n);
  }
  return GPU_OK;
}

static gpu_status check_options(const gp_call *call) {
  const uint32_t unknown =
      call->options.flags & ~(uint32_t)(GPU_SKIP_NAN | GPU_REVERSE | GPU_EXACT);
  if (unknown) return GP_INVALID("options.flags has unknown bits, 0x%x", unknown);
  if (call->options.flags & GPU_REVERSE && !gp_is_scan(call)) {
    return GP_INVALID("options.flags has GPU_REVERSE, which applies to scans only");
  }
  const bool is_flat_sum =
      call->shape.primitive == GPU_REDUCE && !call->shape.segments && call->shape.op == GPU_SUM;
  if (gp_is_exact(call) && !(is_flat_sum && types[call->shape.in_type].family == FLOAT)) {
    return GP_INVALID("GPU_EXACT applies only to the sum of a whole array of floats");
  }
  if (call->writes_partial && call->options.init)
    return GP_INVALID("options.init goes to gpu_exact_round(), not gpu_exact_add()");
  if (call->shape.primitive == GPU_ARG_REDUCE) {
    if (call->shape.op != GPU_MIN && call->shape.op != GPU_MAX) {
      return GP_INVALID("`op` must be GPU_MIN or GPU_MAX in an arg-reduction");
    }
    if (call->options.init)
      return GP_INVALID("options.init has no index, so an arg-reduction takes none");
  }
  return GPU_OK;
}

gpu_status gp_check_segments(const gpu_segments *segments, size_t n) {
  if (segments->count > PTRDIFF_MAX / 64)
    return GP_INVALID("segments.count is %zu, and its size in bytes overflows", segments->count);
  if (segments->offsets && segments->offsets_type != GPU_I32 && segments->offsets_type != GPU_I64) {
    return GP_INVALID("segments.offsets_type must be GPU_I32 or GPU_I64");
  }
  if (!segments->offsets && segments->count > 0 && n % segments->count != 0) {
    return GP_INVALID("%zu equal rows do not divide n, %zu; give segments.offsets for uneven ones",
                      segments->count, n);
  }
  return GPU_OK;
}

gpu_status gp_check(gp_call *call, const gpu_options *options) {
  if (options) {
    GP_TRY(gp_read_struct("options", options, FIRST_OPTIONS_BYTES, &call->options,
                          sizeof(call->options)));
  }
  if (call->is_exact_call) call->options.flags |= GPU_EXACT;
  if ((unsigned)call->shape.primitive > GPU_SCAN_EXCLUSIVE) {
    return GP_INVALID("`primitive` is %d, which is no gpu_primitive", (int)call->shape.primitive);
  }
  GP_TRY(check_operation(&call->shape));
  if (call->shape.segments) GP_TRY(gp_check_segments(call->shape.segments, call->shape.n));
  return check_options(call);
}
