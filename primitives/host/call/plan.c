#include "primitives/host/call/plan.h"

#include "primitives/host/call/choose.h"
#include "primitives/host/call/launcher.h"
#include "primitives/host/scratch/scratch.h"

enum { FIRST_PLAN_BYTES = offsetof(gpu_plan, scratch_bytes) + sizeof(size_t) };

// Loading a kernel may wait for the whole device, which a program allows for in its first call of a
// kind. So the first call also loads the kernels that other lengths and schemes would take.
static gpu_status load_other_variants(const gp_call *call, gp_variant taken) {
  for (gp_variant variant = 0; variant < GP_VARIANTS; ++variant) {
    gp_function loaded;
    if (variant != taken && call->kernels.variants >> variant & 1)
      GP_TRY(call->provider->find(call, variant, &loaded));
  }
  return GPU_OK;
}

static gpu_status prepare_launch(gp_call *call, gp_variant variant) {
  gp_function first;
  gp_function second = {0};
  GP_TRY(call->provider->find(call, variant, &first));
  if (!first.was_used) GP_TRY(load_other_variants(call, variant));
  if (call->launch.flags & GP_LAUNCH_TWICE)
    GP_TRY(call->provider->find(call, GP_FINISHING_VARIANT, &second));
  return gp_prepare_launch(call->context, first, second, &call->launch, call->stream);
}

// A short call fits on any share of the device, and is spared the question to the driver.
static gpu_status find_share_of_device(gp_call *call) {
  gp_device *device = &call->work.device;
  *device = call->context->device;
  if (call->work.n <= GP_MOST_ITEMS_FOR_ANY_SHARE) return GPU_OK;
  GP_TRY(gp_count_multiprocessors(call->context, call->stream, &device->multiprocessors));
  if (device->multiprocessors < call->context->device.multiprocessors)
    device->dram_bytes_per_clock = 0;
  return GPU_OK;
}

static gpu_status make_plan(gp_call *call) {
  uint32_t scheme_flags = 0;
  GP_TRY(gp_current_context(&call->context));
  GP_TRY(call->provider->choose_kernels(call));
  GP_TRY(gp_choose_scheme(call, &scheme_flags));

  GP_TRY(find_share_of_device(call));
  call->work.sizes = call->kernels.sizes;
  call->launch = (gp_launch){.grid = &call->args.grid};
  const gp_variant variant = call->family->lay_out(call);
  if (call->args.grid.parts == UINT32_MAX) {
    return GP_INVALID("`n` (%zu), or the number of results, is more than any GPU holds",
                      (size_t)call->work.n);
  }
  call->args.grid.scheme = call->scheme;
  gp_use_scheme(scheme_flags, &call->launch);
  return prepare_launch(call, variant);
}

gpu_status gp_make_plan(gp_call *call) {
  call->lacks_input = call->facts.may_lack_input && !call->arrays.in && call->work.n > 0;
  return make_plan(call);
}

// Plans the call, and raises *scratch to what the plan needs for any data.
static gpu_status plan_for_any_data(gp_call *call, bool lacks_input, size_t *scratch) {
  call->lacks_input = lacks_input;
  GP_TRY(make_plan(call));
  size_t bytes = call->launch.scratch_bytes;
  if (call->family->most_scratch) bytes = gp_max(bytes, call->family->most_scratch(call));
  if (bytes > 0 && call->launch.flags & GP_LAUNCH_READS_MODE)
    bytes = gp_workspace_bytes_to_number(bytes);
  *scratch = gp_max(*scratch, bytes);
  return GPU_OK;
}

gpu_status gp_describe(gp_call *call) {
  GP_TRY(gp_check_struct("plan", call->plan, FIRST_PLAN_BYTES));
  size_t scratch = call->provider->least_scratch_bytes;
  if (call->facts.may_lack_input) GP_TRY(plan_for_any_data(call, true, &scratch));
  GP_TRY(plan_for_any_data(call, false, &scratch));
  const gpu_plan described = {
      .size = call->plan->size,
      .scheme = call->scheme,
      .launches = call->has_no_outputs ? 0 : 1 + !!(call->launch.flags & GP_LAUNCH_TWICE),
      .blocks = call->launch.blocks,
      .threads = call->launch.threads,
      .scratch_bytes = scratch,
  };
  memset(call->plan, 0, described.size);
  memcpy(call->plan, &described, gp_min(described.size, sizeof(described)));
  return GPU_OK;
}
