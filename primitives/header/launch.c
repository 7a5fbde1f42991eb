// Launches the kernels that gpuprims.cuh compiles into the caller's program. The header has found
// and laid them out already; the rest of their way is that of any call.
#include "primitives/axes/view.h"
#include "primitives/describe.h"
#include "primitives/host/choose.h"
#include "primitives/host/entry.h"
#include "primitives/host/launcher.h"
#include "primitives/host/lookup.h"
#include "primitives/host/plan.h"
#include "primitives/keys/keys.h"
#include "primitives/segments/segments.h"
#include "primitives/select/select.h"

enum { FIRST_CHECKS_BYTES = offsetof(gp_launch_checks, may_run_in_place) + sizeof(int32_t) };

static gp_buffer buffer_of(const char *name, gp_array array, void *argument) {
  return (gp_buffer){.name = name,
                     .address = array.address,
                     .count = array.count,
                     .item_bytes = array.item_bytes,
                     .alignment = array.alignment,
                     .argument = argument};
}

static void add_further(gp_call *call, const gp_further_array *given, gp_buffer *out) {
  const gp_buffer buffer = buffer_of(given->name, given->array, given->argument);
  if (given->role == GP_IS_LIST) gp_add_list(call, buffer);
  if (given->role == GP_IS_COUNT) gp_add_count(call, buffer.address, buffer.argument);
  if (given->role != GP_IS_KEYS) return;
  const gp_buffer *keys = gp_add_buffer(call, buffer);
  if (gp_is_scan(call->shape.primitive)) out->may_also_be = keys;
}

static void list_buffers(gp_call *call, const gp_launch_checks *checks) {
  const gp_launch_call *given = &checks->call;
  const gpu_segments *segments = call->shape.segments;
  if (segments) gp_add_buffer(call, gp_offsets_of(segments, given->offsets_argument));
  gp_buffer *in = gp_add_buffer(call, buffer_of("in", checks->in, given->in_argument));

  const gp_array one = {call->options.init, call->options.init ? 1 : 0, checks->out.item_bytes,
                        checks->out.alignment};
  gp_buffer *init = gp_add_buffer(call, buffer_of("options.init", one, given->init_argument));
  init->may_be_plain = true;
  init->copy = given->init_copy;

  gp_buffer *out = gp_add_buffer(call, buffer_of("out", checks->out, given->out_argument));
  out->is_written = true;
  out->may_be_plain = given->shape && !segments && !given->view && !given->further &&
                      !gp_is_scan(call->shape.primitive);
  out->may_be = checks->may_run_in_place ? in : out->may_be_plain ? init : NULL;
  if (call->is_empty) out->count = 0;
  if (given->view) {
    gp_spread_input(call, in);
    gp_spread_output(call, out);
  }
  for (size_t i = 0; i < given->further_count; ++i) add_further(call, &given->further[i], out);
  gp_add_length(call, given->length_argument);
  gp_add_workspace(call);
}

static gpu_status check_call(gp_call *call, const gp_launch_call *given) {
  GP_TRY(gp_read_shape(call, given->shape));
  if (given->view) GP_TRY(gp_read_shapes_view(call, given->view));
  if (given->further && given->further->role == GP_IS_KEYS) {
    GP_TRY(gp_make_keyed(call));
  } else if (given->further) {
    call->family = &gp_select;
  }
  GP_TRY(gp_read_options(call, given->options));
  GP_TRY(gp_check_count(call->shape.n, GP_MOST_ITEMS));
  if (!given->schemes && call->options.scheme != GPU_SCHEME_DEFAULT)
    return GP_INVALID("options.scheme is set, but so is the template's Scheme; leave one out");
  if (call->options.second)
    return GP_INVALID("options.second is for the built-in operators; read both arrays in load(i)");
  if (call->options.length && !given->length_argument)
    return GP_INVALID("options.length is newer than this gpuprims.cuh; compile with today's");
  return gp_check_for_family(call, call->family->flags & GPU_REVERSE);
}

static gpu_status choose_scheme(gp_call *call, const gp_launch_checks *checks) {
  GP_TRY(gp_choose_scheme(call, call->shape.n * checks->in.item_bytes,
                          (uint32_t)checks->call.schemes));
  *checks->call.scheme_argument = call->scheme->id;
  gp_use_scheme(call->scheme->launch_flags, &call->launch);
  return GPU_OK;
}

static gpu_status look_up(const gp_context *context, gp_loaded_kernel *last, const void *kernel,
                          gp_function *found) {
  GP_TRY(gp_look_up_callers(context, last, &kernel));
  return gp_examine_function(kernel, found);
}

static gpu_status prepare(gp_call *call, const gp_launch_call *given, gpu_stream stream) {
  gp_launch *launch = &call->launch;
  if (launch->threads == 0 || launch->threads > 1024 || launch->threads % 32 != 0) {
    return GP_INVALID("config.threads is %u; it must be a multiple of 32, up to 1024",
                      launch->threads);
  }
  if (launch->blocks > INT32_MAX)
    return GP_INVALID("the call needs more blocks than a grid can have");
  gp_function first;
  gp_function second = {0};
  const bool is_first = !given->last_loaded || given->last_loaded->context != call->context->id;
  GP_TRY(look_up(call->context, given->last_loaded, launch->kernel, &first));
  if (launch->flags & GP_LAUNCH_TWICE || (is_first && launch->second_kernel))
    GP_TRY(look_up(call->context, NULL, launch->second_kernel, &second));
  GP_TRY(gp_prepare_launch(call->context, first, second, launch, stream));
  if (launch->blocks > 0) return GPU_OK;
  return GP_FAIL(
      GPU_ERROR_UNSUPPORTED,
      "not one block of this kernel fits on the device; use fewer threads or less shared memory");
}

gpu_status gpu_internal_resident_blocks_in(const gp_launch *launch, gpu_stream stream,
                                           uint32_t *blocks) {
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  gp_launch loaded = *launch;
  GP_TRY(gp_look_up_callers(context, NULL, &loaded.kernel));
  return gp_resident_blocks(context, &loaded, stream, blocks);
}

gpu_status gpu_internal_resident_blocks(const gp_launch *launch, uint32_t *blocks) {
  return gpu_internal_resident_blocks_in(launch, NULL, blocks);
}

gpu_status gpu_internal_check_view(gpu_primitive primitive, const gpu_view *view, size_t *n) {
  gp_call call = {.shape.primitive = primitive};
  GP_TRY(gp_read_view(&call, view));
  *n = call.shape.n;
  return GPU_OK;
}

gpu_status gpu_internal_launch(const gp_launch *launch, const gp_launch_checks *checks,
                               gpu_stream stream) {
  gp_launch_checks known;
  GP_TRY(gp_read_struct("checks", checks, FIRST_CHECKS_BYTES, &known, sizeof(known)));
  gp_call call = {.name = "gpuprims.cuh", .launch = *launch};
  if (known.call.shape) GP_TRY(check_call(&call, &known.call));
  list_buffers(&call, &known);

  GP_TRY(gp_current_context(&call.context));
  GP_TRY(gp_cuda((cudaError_t)known.cuda_error, "finding the kernel"));
  if (known.call.schemes) GP_TRY(choose_scheme(&call, &known));
  GP_TRY(prepare(&call, &known.call, stream));
  if (!known.call.plan) return gp_run_planned(&call, stream);
  return gp_report_plan(&call, gp_max(known.call.workspace_bytes, GP_MIN_CALLERS_SCRATCH_BYTES),
                        known.call.plan);
}
