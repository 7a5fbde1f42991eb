// gpu_release_scratch, which frees what the host and the providers hold.
#include "primitives/host/scratch/scratch.h"
#include "primitives/operators/compiled/program.h"

gpu_status gpu_release_scratch(void) {
  gp_context *context = NULL;
  GP_TRY(gp_current_context(&context));
  const gpu_status status = gp_release_scratch(context);
  gp_unload_idle_programs();
  return status;
}
