#include "primitives/host/call/check.h"

#include "primitives/host/call/buffers.h"

enum {
  FIRST_OPTIONS_BYTES = offsetof(gpu_options, workspace) + sizeof(gpu_workspace *),
  FIRST_ROWS_BYTES = offsetof(gpu_rows, second_width) + sizeof(size_t),
};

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
    {GPU_INIT_EACH, "GPU_INIT_EACH applies only to reductions and scans along axes or by segments"},
};

gpu_status gp_check_count(size_t n, size_t most) {
  return n <= most ? GPU_OK : GP_INVALID("`n` is %zu, and its size in bytes overflows", n);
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

static gpu_status check_index_type(const gp_call *call) {
  const gpu_type type = call->options.index_type;
  if (type == 0 || type == GPU_I64) return GPU_OK;
  if (type != GPU_I32) return GP_INVALID("options.index_type must be GPU_I32 or GPU_I64");
  if (!call->family->takes_index_type) {
    return GP_INVALID(
        "options.index_type is GPU_I32, which applies only to selections, runs and reductions by "
        "key; leave it 0");
  }
  if (call->work.n <= INT32_MAX) return GPU_OK;
  return GP_INVALID("`n` is %zu, which 32-bit counts and indices cannot reach; make them 64-bit",
                    (size_t)call->work.n);
}

bool gp_has_no_items(const gp_call *call) { return call->work.n == 0; }

static gpu_status check_combines_nothing(const gpu_options *options) {
  if (!options->flags && !options->init && !options->second) return GPU_OK;
  return GP_INVALID("options.%s is set, but selections and runs have no operator; leave it out",
                    options->flags  ? "flags"
                    : options->init ? "init"
                                    : "second");
}

static gpu_status check_flags(const gp_call *call) {
  const uint32_t refused = call->options.flags & ~(call->family->flags & call->provider->flags);
  if (!refused) return GPU_OK;
  for (size_t i = 0; i < sizeof(flags) / sizeof(flags[0]); ++i) {
    if (refused & flags[i].flag) return GP_INVALID("%s", flags[i].refusal);
  }
  return GP_INVALID("options.flags has unknown bits, 0x%x", refused);
}

static gpu_status check_options(const gp_call *call) {
  if (call->family->combines_nothing) GP_TRY(check_combines_nothing(&call->options));
  GP_TRY(check_flags(call));
  GP_TRY(check_index_type(call));
  if (call->work.has_init_each && !call->options.init)
    return GP_INVALID("options.flags has GPU_INIT_EACH, but options.init is NULL");
  if (call->options.rows && !call->family->takes_rows)
    return GP_INVALID("options.rows applies only to the segmented calls; leave it NULL");
  if (call->options.params && !call->facts.takes_params) {
    return GP_INVALID(
        "options.params is only for an `op` from gpu_op_compile(), and for GPU_RECURRENCE; leave "
        "it NULL");
  }
  return call->options.length ? check_length(call) : GPU_OK;
}

static gpu_status read_rows(const gpu_rows *given, gpu_rows *rows) {
  GP_TRY(gp_read_struct("rows", given, FIRST_ROWS_BYTES, rows, sizeof(*rows)));
  if (rows->pitch == 0) rows->pitch = rows->width;
  if (rows->out_pitch == 0) rows->out_pitch = rows->width;
  return GPU_OK;
}

gpu_status gp_read_options(gp_call *call) {
  const gpu_options *options = &call->options;
  if (call->given_options) {
    GP_TRY(gp_read_struct("options", call->given_options, FIRST_OPTIONS_BYTES, &call->options,
                          sizeof(call->options)));
  }
  if (options->length)
    call->work.length_bytes = options->length_type == GPU_I32 ? sizeof(int32_t) : sizeof(int64_t);
  call->work.is_reverse = options->flags & GPU_REVERSE;
  call->work.has_init_each = options->flags & GPU_INIT_EACH;
  call->work.has_carry = options->init || call->is_shard;
  return options->rows ? read_rows(options->rows, &call->rows) : GPU_OK;
}

gpu_status gp_check(gp_call *call) {
  call->work.scans = call->family->scans;
  call->work.finds_index = call->family->finds_index;
  GP_TRY(gp_read_options(call));
  GP_TRY(call->provider->examine(call));
  if (call->family->hand_over) call->family = call->family->hand_over(call);
  GP_TRY(check_options(call));
  if (call->family->check) GP_TRY(call->family->check(call));
  GP_TRY(call->provider->check_options(call));

  call->work.index_bytes = call->options.index_type == GPU_I32 ? sizeof(int32_t) : sizeof(int64_t);
  call->has_no_outputs = call->family->has_no_outputs && call->family->has_no_outputs(call);
  call->family->list_buffers(call);
  gp_add_optional_buffers(call);
  return GPU_OK;
}

void gp_end_call(gp_call *call) {
  if (call->host_result) gp_return_host_result(call->context->home, call->host_result);
  if (call->provider->release) call->provider->release(call);
}
