// The library as the tests reach it: through C99, as its users do.
#ifndef TESTS_SUPPORT_SHIM_H_
#define TESTS_SUPPORT_SHIM_H_

#include <gpuprims.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Any call of any primitive.
typedef struct {
  gpu_call shape;
  const void *in;
  void *out;
  int64_t *out_index;
  gpu_options options;
  gpu_stream stream;
  const gpu_view *view;  // NULL unless the call works along axes
  struct {
    bool is_set;
    const void *keys;
    gpu_type key_type;
    void *out_keys;
    void *out_count;
  } by_key;
} shim_call;

typedef struct {
  const void *in;
  size_t item_bytes;
  void *out, *out_rest;
  void *out_indices, *out_count;
  size_t n;
  gpu_condition condition;
  gpu_options options;
  gpu_stream stream;
} shim_selection;

// With no memory yet, and default options.
shim_call shim_call_of(gpu_primitive primitive, gpu_type in_type, gpu_type out_type, gpu_op op,
                       size_t n);

static inline int is_scan(const gpu_call *shape) {
  return shape->primitive == GPU_SCAN_INCLUSIVE || shape->primitive == GPU_SCAN_EXCLUSIVE;
}
static inline size_t output_count_of(const gpu_call *shape) {
  if (is_scan(shape)) return shape->n;
  return shape->segments ? shape->segments->count : 1;
}

gpu_status shim_run(const shim_call *call);
// Runs the call with other options: NULL, or a struct of another release.
gpu_status shim_run_with(const shim_call *call, const gpu_options *options);
// Through the typed function, or its _ex form; GPU_ERROR_UNSUPPORTED where there is none.
gpu_status shim_run_typed(const shim_call *call, int with_options);

// Through the segmented function, even if there are no segments to give it.
gpu_status shim_run_segmented(const shim_call *call, const gpu_options *options);
// Through the function for axes, even if there is no view to give it.
gpu_status shim_run_along_axes(const shim_call *call, const gpu_options *options);
gpu_status shim_check_segments(const gpu_segments *segments, size_t n, int64_t *first_bad);

// Of the call's keys. The lengths go to out_index.
gpu_status shim_runs(const shim_call *call);
gpu_status shim_describe_runs(const shim_call *call, gpu_plan *plan);

// With no memory yet, by a mask of that type.
shim_selection shim_selection_of(gpu_type type, size_t item_bytes, size_t n);
gpu_status shim_select(const shim_selection *call);
gpu_status shim_describe_selection(const shim_selection *call, gpu_plan *plan);

gpu_status shim_exact_add(const shim_call *call, gpu_exact_sum *sum);
gpu_status shim_exact_merge(const gpu_exact_sum *other, gpu_exact_sum *sum);
gpu_status shim_exact_round(const gpu_exact_sum *sum, const shim_call *call);

gpu_status shim_op_compile(const char *source, gpu_op *op);
void shim_op_destroy(gpu_op op);

gpu_status shim_describe(const shim_call *call, gpu_plan *plan);
gpu_status shim_workspace_create(void *memory, size_t bytes, gpu_workspace **workspace);
gpu_status shim_workspace_create_in(gpu_stream stream, void *memory, size_t bytes,
                                    gpu_workspace **workspace);
void shim_workspace_destroy(gpu_workspace *workspace);
size_t shim_scratch_bytes(void);  // SIZE_MAX if the library fails
gpu_status shim_release_scratch(void);
size_t shim_built_schemes(gpu_scheme *schemes, size_t capacity);
gpu_scheme shim_default_scheme(void);
const char *shim_scheme_name(gpu_scheme scheme);
const char *shim_status_string(gpu_status status);
const char *shim_last_error(void);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_SUPPORT_SHIM_H_
