#include "bench/workload.h"

enum { MAX_ARRAYS = 16 };

// Kept from point to point, as allocating gigabytes takes longer than timing them.
static struct {
  void *memory;
  size_t bytes;
} arrays[MAX_ARRAYS];
static int arrays_in_use;

void *workload_memory(size_t bytes) {
  if (arrays_in_use == MAX_ARRAYS) die("too many arrays for one point");
  __typeof__(&arrays[0]) array = &arrays[arrays_in_use++];
  if (array->memory && array->bytes >= bytes) return array->memory;
  check_cuda(cudaFree(array->memory));
  array->bytes = bytes;
  if (cudaMalloc(&array->memory, bytes + 1) != cudaSuccess) {
    (void)cudaGetLastError();
    array->memory = NULL;
  }
  return array->memory;
}

static void *items(size_t count, gpu_type type, size_t misalignment) {
  char *memory = workload_memory((count + misalignment) * number_types[type].bytes);
  return memory ? memory + misalignment * number_types[type].bytes : NULL;
}

bool set_up_workload(const point *at, workload *work) {
  const gpu_call *call = &at->call;
  const size_t out_count = output_count_of(call);
  const size_t index_count = call->primitive == GPU_ARG_REDUCE ? out_count : 0;
  arrays_in_use = 0;
  void *in = items(call->n, call->in_type, at->misalignment);
  *work = (workload){
      .ours = {.shape = *call, .in = in, .options = GPU_OPTIONS_INIT},
      .cub = {.in_type = (int)call->in_type,
              .out_type = (int)call->out_type,
              .op = (int)call->op,
              .in = in,
              .n = (int)call->n},
      .in_bytes = call->n * number_types[call->in_type].bytes,
      .out_count = out_count,
  };
  work->ours.options.flags = at->flags;
  work->ours.out = items(out_count, call->out_type, at->misalignment);
  work->cub.out = items(out_count, call->out_type, at->misalignment);
  work->ours.out_index = items(index_count, GPU_I64, 0);
  work->cub.out_index = items(index_count, GPU_I64, 0);
  work->copy = items(call->n, call->in_type, 0);
  work->moved_bytes = work->in_bytes + out_count * number_types[call->out_type].bytes +
                      index_count * sizeof(int64_t);
  if (!in || !work->ours.out || !work->cub.out || !work->ours.out_index || !work->cub.out_index ||
      !work->copy)
    return false;
  return true;
}
