// Which scheme a call gets.
#include "primitives/host/call.h"

static const gp_scheme *find_built(gpu_scheme id) {
  for (size_t i = 0; i < gp_scheme_count; ++i) {
    if (gp_schemes[i].id == id) return &gp_schemes[i];
  }
  return NULL;
}

// A plain reduction's finishing job polls for its partials; every other job must be told when the
// blocks are done.
static bool job_polls(const gp_call *call) {
  return !gp_is_scan(call) && !call->shape.segments && !gp_is_exact(call);
}

static bool serves(const gp_scheme *scheme, const gp_call *call) {
  return scheme && (scheme->waits_for_all_blocks || job_polls(call));
}

enum { ANY_GPU = 0 };

// GPU_SCHEME_AUTO takes the first row that fits the call and names a built scheme that serves it.
// The order is that of `./run bench --suite=sizes` on an H100; see docs/schemes.md.
static const struct {
  int major_version;
  bool flat_scans_only;
  size_t from_bytes;
  gpu_scheme scheme;
} preferences[] = {
    {ANY_GPU, false, 0, GPU_SCHEME_MAILBOX},
    // Only from Hopper on does the second launch overlap the first.
    {9, true, (size_t)64 << 20, GPU_SCHEME_SECOND_LAUNCH},
    {ANY_GPU, false, 0, GPU_SCHEME_LAST_BLOCK},
    {ANY_GPU, false, 0, GPU_SCHEME_SECOND_LAUNCH},
};

static const gp_scheme *choose_automatically(const gp_call *call, const gp_context *context) {
  const size_t bytes = call->shape.n * gp_type_bytes(call->shape.in_type);
  const bool is_flat_scan = gp_is_scan(call) && !call->shape.segments;
  for (size_t i = 0; i < sizeof(preferences) / sizeof(preferences[0]); ++i) {
    const bool fits = context->major_version >= preferences[i].major_version &&
                      bytes >= preferences[i].from_bytes &&
                      (is_flat_scan || !preferences[i].flat_scans_only);
    const gp_scheme *scheme = find_built(preferences[i].scheme);
    if (fits && serves(scheme, call)) return scheme;
  }
  const gp_scheme *any = gp_schemes;
  while (any + 1 < gp_schemes + gp_scheme_count && !serves(any, call)) ++any;
  return any;
}

gpu_status gp_choose_scheme(const gp_call *call, const gp_context *context,
                            const gp_scheme **scheme) {
  const gpu_scheme asked = call->options.scheme;
  const gpu_scheme id = asked == GPU_SCHEME_DEFAULT ? gp_default_scheme : asked;
  *scheme = find_built(id);
  // A default gives way where it cannot serve. A scheme asked for by name does not.
  if (id == GPU_SCHEME_AUTO || (asked == GPU_SCHEME_DEFAULT && !serves(*scheme, call)))
    *scheme = choose_automatically(call, context);
  if (serves(*scheme, call)) return GPU_OK;
  if (*scheme) {
    return GP_FAIL(
        GPU_ERROR_UNSUPPORTED,
        "the %s scheme serves only plain reductions of a whole array; choose, or build, another",
        (*scheme)->name);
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
  const gp_scheme *built = find_built(scheme);
  return built ? built->name : NULL;
}
