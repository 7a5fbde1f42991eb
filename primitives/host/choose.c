// Which scheme a call gets.
#include "primitives/host/call.h"

static const gp_scheme *find_built(gpu_scheme id) {
  for (size_t i = 0; i < gp_scheme_count; ++i) {
    if (gp_schemes[i].id == id) return &gp_schemes[i];
  }
  return NULL;
}

gpu_status gp_choose_scheme(const gp_call *call, const gp_scheme **scheme) {
  const gpu_scheme asked = call->options.scheme;
  const gpu_scheme id = asked == GPU_SCHEME_DEFAULT ? gp_default_scheme : asked;
  *scheme = find_built(id);
  if (*scheme) return GPU_OK;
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
  const gp_scheme *built = find_built(scheme);
  return built ? built->name : NULL;
}
