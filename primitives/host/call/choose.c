#include "primitives/host/call/choose.h"

static const gp_scheme *find_built(gpu_scheme id, uint32_t in_kernel) {
  for (size_t i = 0; i < gp_scheme_count; ++i) {
    if (gp_schemes[i].id == id && in_kernel >> id & 1) return &gp_schemes[i];
  }
  return NULL;
}

static const gp_scheme *choose_automatically(const gp_call *call, uint32_t in_kernel) {
  const gp_auto_kind kind = call->family->auto_kind;
  const uint64_t input_bytes = call->work.n * call->facts.item.bytes;
  const gp_auto_row *row = gp_auto_rows + gp_auto_row_count - 1;
  while (row->kind != kind || row->from_bytes > input_bytes) --row;
  const gp_scheme *scheme = NULL;
  for (int i = 0; i < GP_MOST_SCHEMES && !scheme; ++i)
    scheme = find_built(row->fastest_first[i], in_kernel);
  return scheme;
}

gpu_status gp_choose_scheme(gp_call *call, uint32_t *launch_flags) {
  const uint32_t in_kernel = call->kernels.schemes;
  *launch_flags = call->kernels.own_scheme_flags;
  if (!in_kernel) return GPU_OK;

  const gpu_scheme asked = call->options.scheme;
  const gpu_scheme id = asked == GPU_SCHEME_DEFAULT ? gp_default_scheme : asked;
  const gp_scheme *scheme = find_built(id, in_kernel);
  // A default scheme gives way where the caller's kernel lacks it. A scheme that was asked for by
  // name does not.
  if (id == GPU_SCHEME_AUTO || (asked == GPU_SCHEME_DEFAULT && !scheme))
    scheme = choose_automatically(call, in_kernel);
  if (scheme) {
    call->scheme = scheme->id;
    *launch_flags = scheme->launch_flags;
    return GPU_OK;
  }
  if ((unsigned)id > (unsigned)gp_highest_scheme) {
    return GP_INVALID("options.scheme is %d, which is no gpu_scheme", (int)id);
  }
  return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                 "options.scheme %d was left out of this build; add it to --schemes, or choose "
                 "from gpu_built_schemes()",
                 (int)id);
}

size_t gpu_built_schemes(gpu_scheme *schemes, size_t capacity) {
  for (size_t i = 0; schemes && i < gp_min(capacity, gp_scheme_count); ++i)
    schemes[i] = gp_schemes[i].id;
  return gp_scheme_count;
}

gpu_scheme gpu_default_scheme(void) { return gp_default_scheme; }

const char *gpu_scheme_name(gpu_scheme scheme) {
  if (scheme == GPU_SCHEME_AUTO) return "auto";
  const gp_scheme *built = find_built(scheme, GP_EVERY_SCHEME);
  return built ? built->name : NULL;
}
