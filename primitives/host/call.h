// One call of any primitive, on its way from the public function to the device:
// check (check.c), plan (plan.c), then locate its memory and launch (run.c).
#ifndef PRIMITIVES_HOST_CALL_H_
#define PRIMITIVES_HOST_CALL_H_

#include "primitives/host/host_result.h"
#include "schemes/table.h"

typedef struct {
  gpu_call shape;
  const void *in;
  void *out;
  int64_t *out_index;
  gpu_options options;  // set by gp_check
  // For sharded calls and gpu_exact_*(): totals that come before the items, and one as the output.
  const void *partials;
  size_t partial_count;
  bool writes_partial;
  gp_host_result *host_result;  // set by gp_rehearse; NULL: running borrows one if need be
  bool is_exact_call;           // GPU_EXACT is implied
  // gpu_check_segments() runs as a reduction of the offsets.
  bool checks_offsets;
  size_t offset_limit;
} gp_call;

typedef struct {
  gp_context *context;
  const gp_scheme *scheme;
  gp_args args;
  gp_launch launch;
} gp_plan;

size_t gp_type_bytes(gpu_type type);

static inline bool gp_is_scan(const gp_call *call) {
  return call->shape.primitive == GPU_SCAN_INCLUSIVE || call->shape.primitive == GPU_SCAN_EXCLUSIVE;
}

static inline size_t gp_output_count(const gp_call *call) {
  const gpu_segments *segments = call->shape.segments;
  if (segments && (segments->count == 0 || !gp_is_scan(call))) return segments->count;
  return gp_is_scan(call) ? call->shape.n : 1;
}

static inline bool gp_is_exact(const gp_call *call) { return call->options.flags & GPU_EXACT; }

static inline size_t gp_partial_bytes(const gp_call *call) {
  return gp_is_exact(call) ? sizeof(gpu_exact_sum) : sizeof(gp_partial);
}

// Refuses whatever is wrong with the shape and options, and copies the options into the call.
gpu_status gp_check(gp_call *call, const gpu_options *options);

gpu_status gp_check_segments(const gpu_segments *segments, size_t n);

// Chooses the kernels, the scheme and the grid for a checked call.
gpu_status gp_make_plan(const gp_call *call, gpu_stream stream, gp_plan *plan);
gpu_status gp_choose_scheme(const gp_call *call, const gp_context *context,
                            const gp_scheme **scheme);

// Plans a checked call, and refuses it as running would, but launches nothing. Running it then
// loads nothing and, given a workspace, allocates nothing. The caller returns call->host_result.
gpu_status gp_rehearse(gp_call *call, gpu_stream stream, gp_plan *plan);

gpu_status gp_run_checked(const gp_call *call, gpu_stream stream);
gpu_status gp_run(gp_call *call, const gpu_options *options, gpu_stream stream);

#endif  // PRIMITIVES_HOST_CALL_H_
