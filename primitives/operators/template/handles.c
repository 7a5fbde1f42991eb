#include "primitives/operators/template/handles.h"

const int GP_MATCHING_LIBRARY = GPU_VERSION;

gpu_status gp_look_up_callers(const gp_context *context, const void *handle, gp_last_use *last,
                              gp_function *found) {
  const bool was_used = last->context == context->id && last->handle == handle && last->function;
  if (!was_used) {
    const void *function = NULL;
    if ((uintptr_t)handle & GP_FUNCTION_TAG) {
      function = (const char *)handle - GP_FUNCTION_TAG;
    } else {
      GP_TRY(gp_function_of_handle(handle, &function));
    }
    *last = (gp_last_use){.context = context->id, .handle = handle, .function = function};
  }
  GP_TRY(gp_examine_function(last->function, found));
  found->was_used = was_used;
  return GPU_OK;
}
