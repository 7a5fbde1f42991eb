// Who takes part in a point.
#ifndef BENCH_CONTENDERS_H_
#define BENCH_CONTENDERS_H_

#include "bench/workload.h"

typedef struct {
  const char *name;
  const workload *work;
  void (*queue)(void *contender, cudaStream_t stream);
  shim_call ours;
  baseline_function function;  // NULL unless it is CUB
  baseline_call cub;
  gpu_workspace *workspaces[PLACEMENTS];  // NULL, or one for each capture
  int queued, calls_in_task;
  bool to_host, is_wrong, has_no_result;
  uint64_t on_host;  // the result, if it goes to the host
} contender;

// The default scheme comes first, then the others, then CUB's usual call; memcpy comes last.
typedef struct {
  const point *at;
  workload work;
  int count, usual_cub;
  contender contenders[MAX_CONTENDERS];
} field;

// Returns false if the device lacks the memory.
bool set_up_field(const point *at, field *f);
void tear_down_field(field *f);

#endif  // BENCH_CONTENDERS_H_
