#include "bench/suites/jobs/keys.h"

#include <stdbool.h>

gpu_type item_type_of(int item_bytes) {
  return item_bytes == 4 ? GPU_F32 : key_type_of(item_bytes);
}

gpu_type key_type_of(int item_bytes) {
  return item_bytes == 1 ? GPU_U8 : item_bytes == 4 ? GPU_I32 : GPU_I64;
}

static gpu_status run_selection(const peer_call *c, const gpu_options *options,
                                cudaStream_t stream) {
  const float real_cut = (float)c->cut;
  const int64_t integer_cut = c->cut;  // whose first byte is a u8's
  const gpu_type type = item_type_of(c->item_bytes);
  const gpu_condition mask = {sizeof(mask), c->keys, GPU_U8, GPU_NE, NULL};
  const gpu_condition below = {sizeof(below), c->in, type, GPU_LT,
                               type == GPU_F32 ? (const void *)&real_cut : &integer_cut};
  const bool is_masked = c->job == SELECT_MASKED || c->job == INDICES_MASKED;
  const bool wants_indices = c->job == INDICES_BELOW || c->job == INDICES_MASKED;
  return gpu_select(c->in, c->item_bytes, wants_indices ? NULL : c->out,
                    c->job == PARTITION_BELOW ? c->out_keys : NULL,
                    wants_indices ? c->out_index : NULL, c->out_count, c->n,
                    is_masked ? &mask : &below, options, stream);
}

gpu_status run_keys_job(const peer_call *c, const gpu_options *options, cudaStream_t stream) {
  const gpu_type type = item_type_of(c->item_bytes);
  const gpu_type key_type = key_type_of(c->item_bytes);
  switch (c->job) {
    case UNIQUE:
    case RUN_LENGTHS:
      return gpu_runs(c->keys, key_type, c->out_keys, c->job == UNIQUE ? NULL : c->out_index,
                      c->out_count, c->n, options, stream);
    case SUM_BY_KEY:
      return gpu_reduce_by_key(c->keys, key_type, c->in, type, c->out_keys, c->out, type,
                               c->out_count, c->n, GPU_SUM, options, stream);
    case SCAN_BY_KEY:
      return gpu_scan_by_key_inclusive(c->keys, key_type, c->in, type, c->out, type, c->n, GPU_SUM,
                                       options, stream);
    default: return run_selection(c, options, stream);
  }
}
