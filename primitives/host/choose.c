#include "primitives/host/choose.h"

// After the family's own preference, GPU_SCHEME_AUTO takes the first of these that can serve. The
// order is that of `./run bench --suite=sizes` on an H100; see docs/schemes.md.
static const gpu_scheme fastest_first[] = {GPU_SCHEME_MAILBOX, GPU_SCHEME_LAST_BLOCK,
                                           GPU_SCHEME_SECOND_LAUNCH};

static const gp_scheme *find_built(gpu_scheme id, uint32_t in_kernel) {
  for (size_t i = 0; i < gp_scheme_count; ++i) {
    if (gp_schemes[i].id == id && in_kernel >> id & 1) return &gp_schemes[i];
  }
  return NULL;
}

static bool serves(const gp_scheme *scheme, const gp_call *call) {
  return scheme && (scheme->waits_for_all_blocks || call->family->job_polls);
}

// If none serves, it returns one that does not, or NULL.
static const gp_scheme *choose_automatically(const gp_call *call, size_t input_bytes,
                                             uint32_t in_kernel) {
  const gp_preference *preference = &call->family->preference;
  const bool fits = call->context->major_version >= preference->major_version &&
                    input_bytes >= preference->from_bytes;
  const gp_scheme *scheme = fits ? find_built(preference->scheme, in_kernel) : NULL;
  for (size_t i = 0; i < sizeof(fastest_first) / sizeof(fastest_first[0]) && !serves(scheme, call);
       ++i)
    scheme = find_built(fastest_first[i], in_kernel);
  for (size_t i = 0; i < gp_scheme_count && !serves(scheme, call); ++i)
    scheme = find_built(gp_schemes[i].id, in_kernel);
  return scheme;
}

gpu_status gp_choose_scheme(gp_call *call, size_t input_bytes, uint32_t in_kernel) {
  const gpu_scheme asked = call->options.scheme;
  const gpu_scheme id = asked == GPU_SCHEME_DEFAULT ? gp_default_scheme : asked;
  call->scheme = find_built(id, in_kernel);
  // A default gives way where it cannot serve. A scheme asked for by name does not.
  if (id == GPU_SCHEME_AUTO || (asked == GPU_SCHEME_DEFAULT && !serves(call->scheme, call)))
    call->scheme = choose_automatically(call, input_bytes, in_kernel);
  if (serves(call->scheme, call)) return GPU_OK;
  if (call->scheme) {
    return GP_FAIL(
        GPU_ERROR_UNSUPPORTED,
        "the %s scheme serves only plain reductions of a whole array; choose, or build, another",
        call->scheme->name);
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
  const gp_scheme *built = find_built(scheme, GP_ANY_SCHEME);
  return built ? built->name : NULL;
}
