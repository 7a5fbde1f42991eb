// gpu_op_compile and gpu_op_destroy.
#include "primitives/operators/compiled/handles.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "primitives/operators/providers.h"

enum { MAX_SOURCE_BYTES = 64 << 10 };

typedef struct {
  gpu_op op;
  gp_program *program;
} handle;

static pthread_mutex_t handles_lock = PTHREAD_MUTEX_INITIALIZER;
static void *handles;  // a tree
static gpu_op next_op = (gpu_op)GP_FIRST_HANDLE;

static int compare(const void *a, const void *b) {
  const gpu_op first = ((const handle *)a)->op;
  const gpu_op second = ((const handle *)b)->op;
  return (first > second) - (first < second);
}

static handle *find(gpu_op op) {
  handle *const *node = (handle *const *)tfind(&(handle){.op = op}, &handles, compare);
  return node ? *node : NULL;
}

static gpu_status add(gp_program *program, gpu_op *op) {
  if (next_op == GPU_OP_32_BITS)
    return GP_FAIL(GPU_ERROR_OUT_OF_MEMORY, "this process has used up its operators' handles");
  handle *added = malloc(sizeof(*added));
  if (added) *added = (handle){next_op, program};
  if (!added || !tsearch(added, &handles, compare)) {
    free(added);
    return GP_OUT_OF_HOST_MEMORY;
  }
  *op = next_op++;
  return GPU_OK;
}

gpu_status gpu_op_compile(const char *source, gpu_op *op) {
  if (!source) return GP_INVALID("`source` is NULL");
  if (!op) return GP_INVALID("`op` is NULL");
  if (strnlen(source, MAX_SOURCE_BYTES + 1) > MAX_SOURCE_BYTES) {
    return GP_INVALID(
        "`source` has over %d bytes; put tables in device memory, and point to them "
        "in `params`",
        MAX_SOURCE_BYTES);
  }
  if (strncmp(source, "\xff\xfe", 2) == 0 || strncmp(source, "\xfe\xff", 2) == 0)
    return GP_INVALID("`source` is in UTF-16; pass it as UTF-8");
  if (strncmp(source, "\xef\xbb\xbf", 3) == 0) source += 3;  // NVRTC takes no byte-order mark

  gp_program *program = NULL;
  GP_TRY(gp_use_source(source, &program));
  pthread_mutex_lock(&handles_lock);
  const gpu_status status = add(program, op);
  pthread_mutex_unlock(&handles_lock);
  if (status != GPU_OK) gp_leave_program(program);
  return status;
}

void gpu_op_destroy(gpu_op op) {
  pthread_mutex_lock(&handles_lock);
  handle *found = find(op);
  if (found) (void)tdelete(found, &handles, compare);
  pthread_mutex_unlock(&handles_lock);
  if (found) gp_leave_program(found->program);
  free(found);
}

gpu_status gp_use_operator(gpu_op op, gp_program **program) {
  pthread_mutex_lock(&handles_lock);
  const handle *found = find(op);
  const bool was_given_out = op < next_op;
  if (found) gp_use_program(*program = found->program);
  pthread_mutex_unlock(&handles_lock);
  if (found) return GPU_OK;
  return GP_INVALID(was_given_out ? "`op` is %d, an operator that has been destroyed"
                                  : "`op` is %d, which is no gpu_op of this process",
                    (int)op);
}
