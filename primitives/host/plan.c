#include "primitives/host/plan.h"

#include "primitives/compiled/calls.h"
#include "primitives/host/check.h"
#include "primitives/host/choose.h"
#include "primitives/host/launcher.h"
#include "primitives/host/lookup.h"
#include "primitives/operators/types.h"

enum { FIRST_PLAN_BYTES = offsetof(gpu_plan, scratch_bytes) + sizeof(size_t) };

static uint64_t items_in_each_result(const gp_call *call) {
  const gpu_segments *segments = call->shape.segments;
  if (call->options.length || call->options.flags & GPU_SKIP_NAN || call->is_shard ||
      call->family->counts_on_device)
    return UINT64_MAX;
  if (segments) return segments->offsets ? UINT64_MAX : call->shape.n / gp_max(segments->count, 1);
  if (!call->view.size) return call->shape.n;
  uint64_t items = 1;
  for (uint32_t d = 0; d < call->view.ndim; ++d)
    items *= call->view.axes >> d & 1 ? call->view.shape[d] : 1;
  return items;
}

static void tell_operator(gp_call *call, const gp_kernels *kernels) {
  gp_source *source = &call->operands.source;
  gp_sink *sink = &call->operands.sink;
  source->mask = sink->mask = kernels->mask;
  if (kernels->limit) source->limit = kernels->limit;
  source->skip_nan = call->options.flags & GPU_SKIP_NAN;
  sink->is_sample = call->options.flags & GPU_SAMPLE;
  source->op = sink->op = (uint8_t)call->shape.op;
  source->type = (uint8_t)call->shape.in_type;
  sink->type = (uint8_t)call->shape.out_type;
}

static gpu_status find_built_in(gp_call *call, gp_kernels *kernels) {
  const gpu_call *shape = &call->shape;
  call->operands.sink.count = items_in_each_result(call);
  *kernels = call->family->find_kernels((gp_operation){
      shape->in_type, shape->out_type, shape->op, call->options.flags, call->operands.sink.count});
  if (!kernels->kernel) {
    return GP_FAIL(
        GPU_ERROR_UNSUPPORTED,
        "this call's kernel for %s and %s was left out of this build; add it to --kernels",
        gp_types[shape->in_type].name, gp_operators[shape->op].name);
  }
  tell_operator(call, kernels);
  return GPU_OK;
}

static gpu_status look_up(const gp_call *call, const void *kernel, gp_function *found) {
  return call->program ? gp_look_up_compiled(call, kernel, found)
                       : gp_look_up_own(call->context, kernel, found);
}

// Loading a kernel may wait for the whole device, which a program allows for in its first call of a
// kind. So that call also loads the kernels that other lengths and schemes would take.
static gpu_status load_other_kernels(const gp_call *call, const gp_kernels *kernels) {
  const void *unused = call->is_short ? kernels->kernel : kernels->short_kernel;
  gp_function loaded;
  if (unused) GP_TRY(look_up(call, unused, &loaded));
  return kernels->second_kernel ? look_up(call, kernels->second_kernel, &loaded) : GPU_OK;
}

static gpu_status make_plan(gp_call *call, gp_kernels *kernels, gpu_stream stream) {
  const gpu_call *shape = &call->shape;
  gp_launch *launch = &call->launch;
  GP_TRY(gp_current_context(&call->context));
  GP_TRY(gp_choose_scheme(call, shape->n * gp_item_of(call).bytes, GP_ANY_SCHEME));
  if (call->program) {
    *kernels = gp_name_kernels(call);
  } else {
    GP_TRY(find_built_in(call, kernels));
  }

  call->is_short = kernels->short_kernel != NULL;
  call->family->lay_out(call, call->context->device, kernels->sizes);
  if (call->args.grid.parts == UINT32_MAX)
    return GP_INVALID("`n` (%zu), or the number of results, is more than any GPU holds", shape->n);
  call->args.grid.scheme = call->scheme->id;
  gp_use_scheme(call->scheme->launch_flags, launch);
  call->arguments[0] = &call->args;
  call->arguments[1] = &call->operands;
  launch->arguments = call->arguments;
  launch->scratch_argument = (void *)&call->args.grid.scratch;

  gp_function first;
  gp_function second = {0};
  GP_TRY(look_up(call, call->is_short ? kernels->short_kernel : kernels->kernel, &first));
  // Another thread may have been first with a compiled kernel, and still be at the others.
  if (!first.was_kept || call->program) GP_TRY(load_other_kernels(call, kernels));
  if (launch->flags & GP_LAUNCH_TWICE) GP_TRY(look_up(call, kernels->second_kernel, &second));
  return gp_prepare_launch(call->context, first, second, launch, stream);
}

gpu_status gp_make_plan(gp_call *call, gpu_stream stream) {
  call->lacks_input = !call->operands.source.in && call->shape.n > 0;
  gp_kernels kernels;
  return make_plan(call, &kernels, stream);
}

// Plans the call, and raises *scratch to what it needs for any data.
static gpu_status prepare_for_any_data(gp_call *call, size_t *scratch) {
  gp_kernels kernels;
  call->launch = (gp_launch){0};
  GP_TRY(make_plan(call, &kernels, NULL));
  *scratch = gp_max(*scratch, call->launch.scratch_bytes);
  if (call->family->most_scratch)
    *scratch = gp_max(*scratch, call->family->most_scratch(call, kernels.sizes));
  return GPU_OK;
}

static gpu_status check_and_describe(gp_call *call, const gpu_options *options, gpu_plan *plan) {
  GP_TRY(gp_check(call, options));
  GP_TRY(gp_check_struct("plan", plan, FIRST_PLAN_BYTES));
  size_t scratch = call->program ? GP_MIN_CALLERS_SCRATCH_BYTES : GP_MIN_SCRATCH_BYTES;
  if (call->program) {  // the call that is to come may have no `in`, and then has other kernels
    call->lacks_input = true;
    GP_TRY(prepare_for_any_data(call, &scratch));
    call->lacks_input = false;
  }
  GP_TRY(prepare_for_any_data(call, &scratch));
  return gp_report_plan(call, scratch, plan);
}

gpu_status gp_describe(gp_call *call, const gpu_options *options, gpu_plan *plan) {
  const gpu_status status = check_and_describe(call, options, plan);
  gp_leave_program(call->program);
  return status;
}

gpu_status gp_report_plan(const gp_call *call, size_t least_scratch, gpu_plan *plan) {
  GP_TRY(gp_check_struct("plan", plan, FIRST_PLAN_BYTES));
  const gpu_plan described = {
      .size = plan->size,
      .scheme = call->scheme ? call->scheme->id : GPU_SCHEME_DEFAULT,
      .launches = call->is_empty ? 0 : 1 + !!(call->launch.flags & GP_LAUNCH_TWICE),
      .blocks = call->launch.blocks,
      .threads = call->launch.threads,
      .scratch_bytes = gp_max(call->launch.scratch_bytes, least_scratch),
  };
  memset(plan, 0, described.size);
  memcpy(plan, &described, gp_min(described.size, sizeof(described)));
  return GPU_OK;
}
