#include "primitives/host/scratch.h"

#include "primitives/compiled/program.h"
#include "primitives/host/graph_scratch.h"
#include "primitives/host/host_result.h"

gpu_status gp_borrow_scratch(gp_context *context, gp_need need, gpu_workspace *workspace,
                             gpu_stream stream, gp_loan *loan) {
  *loan = (gp_loan){0};
  if (need.bytes == 0) return GPU_OK;
  if (workspace) {
    if (workspace->bytes < need.bytes) {
      return GP_INVALID(
          "options.workspace has %zu bytes and the call needs %zu; size it with gpu_describe()",
          workspace->bytes, need.bytes);
    }
    pthread_mutex_lock(&workspace->lock);
    *loan = (gp_loan){.memory = workspace->memory, .workspace = workspace};
    return GPU_OK;
  }
  // Ask about capture first: the pool asks for the stream's id, which would ruin one.
  bool capturing = false;
  GP_TRY(gp_is_capturing(stream, &capturing));
  return capturing ? gp_give_to_graph(context->home, need, stream, loan)
                   : gp_borrow_from_pool(context->home, need, stream, loan);
}

gpu_status gp_return_scratch(const gp_loan *loan, gpu_stream stream) {
  if (loan->workspace) pthread_mutex_unlock(&loan->workspace->lock);
  return loan->block ? gp_return_to_pool(loan->block, stream) : GPU_OK;
}

gpu_status gpu_scratch_bytes(size_t *bytes) {
  if (!bytes) return GP_INVALID("`bytes` is NULL");
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  *bytes = context->home->scratch_bytes;
  return GPU_OK;
}

gpu_status gpu_release_scratch(void) {
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  const gp_errand errand = gp_begin_errand(context->home);
  gpu_status status = gp_release_pool(context->home);
  if (status == GPU_OK) status = gp_release_graph_blocks(context->home);
  if (status == GPU_OK) status = gp_release_host_results(context->home);
  gp_end_errand(errand);
  gp_unload_idle_programs();
  return status;
}
