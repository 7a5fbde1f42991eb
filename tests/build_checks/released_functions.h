// Every exported function, as released. abi_test.c compiles these against the header, and
// shared_library_test.sh compares the names with the library's symbols.
// NOLINTBEGIN(readability-redundant-declaration,readability-named-parameter)
gpu_status gpu_reduce_f32(const float *, float *, size_t, gpu_op, gpu_stream);
gpu_status gpu_reduce_f64(const double *, double *, size_t, gpu_op, gpu_stream);
gpu_status gpu_reduce_i32(const int32_t *, int32_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_reduce_u32(const uint32_t *, uint32_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_reduce_i64(const int64_t *, int64_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_reduce_u64(const uint64_t *, uint64_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_reduce_f32_ex(const float *, float *, size_t, gpu_op, const gpu_options *,
                             gpu_stream);
gpu_status gpu_reduce_f64_ex(const double *, double *, size_t, gpu_op, const gpu_options *,
                             gpu_stream);
gpu_status gpu_reduce_i32_ex(const int32_t *, int32_t *, size_t, gpu_op, const gpu_options *,
                             gpu_stream);
gpu_status gpu_reduce_u32_ex(const uint32_t *, uint32_t *, size_t, gpu_op, const gpu_options *,
                             gpu_stream);
gpu_status gpu_reduce_i64_ex(const int64_t *, int64_t *, size_t, gpu_op, const gpu_options *,
                             gpu_stream);
gpu_status gpu_reduce_u64_ex(const uint64_t *, uint64_t *, size_t, gpu_op, const gpu_options *,
                             gpu_stream);
gpu_status gpu_reduce(const void *, gpu_type, void *, gpu_type, size_t, gpu_op, const gpu_options *,
                      gpu_stream);
gpu_status gpu_arg_reduce(const void *, gpu_type, void *, int64_t *, size_t, gpu_op,
                          const gpu_options *, gpu_stream);
gpu_status gpu_scan_inclusive_f32(const float *, float *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_inclusive_f64(const double *, double *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_inclusive_i32(const int32_t *, int32_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_inclusive_u32(const uint32_t *, uint32_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_inclusive_i64(const int64_t *, int64_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_inclusive_u64(const uint64_t *, uint64_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_inclusive_f32_ex(const float *, float *, size_t, gpu_op, const gpu_options *,
                                     gpu_stream);
gpu_status gpu_scan_inclusive_f64_ex(const double *, double *, size_t, gpu_op, const gpu_options *,
                                     gpu_stream);
gpu_status gpu_scan_inclusive_i32_ex(const int32_t *, int32_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_inclusive_u32_ex(const uint32_t *, uint32_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_inclusive_i64_ex(const int64_t *, int64_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_inclusive_u64_ex(const uint64_t *, uint64_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_inclusive(const void *, gpu_type, void *, gpu_type, size_t, gpu_op,
                              const gpu_options *, gpu_stream);
gpu_status gpu_scan_exclusive_f32(const float *, float *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_exclusive_f64(const double *, double *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_exclusive_i32(const int32_t *, int32_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_exclusive_u32(const uint32_t *, uint32_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_exclusive_i64(const int64_t *, int64_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_exclusive_u64(const uint64_t *, uint64_t *, size_t, gpu_op, gpu_stream);
gpu_status gpu_scan_exclusive_f32_ex(const float *, float *, size_t, gpu_op, const gpu_options *,
                                     gpu_stream);
gpu_status gpu_scan_exclusive_f64_ex(const double *, double *, size_t, gpu_op, const gpu_options *,
                                     gpu_stream);
gpu_status gpu_scan_exclusive_i32_ex(const int32_t *, int32_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_exclusive_u32_ex(const uint32_t *, uint32_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_exclusive_i64_ex(const int64_t *, int64_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_exclusive_u64_ex(const uint64_t *, uint64_t *, size_t, gpu_op,
                                     const gpu_options *, gpu_stream);
gpu_status gpu_scan_exclusive(const void *, gpu_type, void *, gpu_type, size_t, gpu_op,
                              const gpu_options *, gpu_stream);
gpu_status gpu_segmented_reduce(const void *, gpu_type, void *, gpu_type, size_t,
                                const gpu_segments *, gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_segmented_arg_reduce(const void *, gpu_type, void *, int64_t *, size_t,
                                    const gpu_segments *, gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_segmented_scan_inclusive(const void *, gpu_type, void *, gpu_type, size_t,
                                        const gpu_segments *, gpu_op, const gpu_options *,
                                        gpu_stream);
gpu_status gpu_segmented_scan_exclusive(const void *, gpu_type, void *, gpu_type, size_t,
                                        const gpu_segments *, gpu_op, const gpu_options *,
                                        gpu_stream);
gpu_status gpu_check_segments(const gpu_segments *, size_t, int64_t *, gpu_stream);
gpu_status gpu_exact_add(const void *, gpu_type, gpu_exact_sum *, size_t, const gpu_options *,
                         gpu_stream);
gpu_status gpu_exact_merge(const gpu_exact_sum *, gpu_exact_sum *, gpu_stream);
gpu_status gpu_exact_round(const gpu_exact_sum *, void *, gpu_type, const gpu_options *,
                           gpu_stream);
const char *gpu_status_string(gpu_status);
const char *gpu_last_error(void);
int gpu_version(void);
size_t gpu_built_schemes(gpu_scheme *, size_t);
gpu_scheme gpu_default_scheme(void);
const char *gpu_scheme_name(gpu_scheme);
gpu_status gpu_describe(const gpu_call *, const gpu_options *, gpu_plan *);
gpu_status gpu_workspace_create(void *, size_t, gpu_workspace **, gpu_stream);
void gpu_workspace_destroy(gpu_workspace *);
gpu_status gpu_scratch_bytes(size_t *);
gpu_status gpu_release_scratch(void);
gpu_status gpu_axis_reduce(const void *, gpu_type, void *, gpu_type, const gpu_view *, gpu_op,
                           const gpu_options *, gpu_stream);
gpu_status gpu_axis_arg_reduce(const void *, gpu_type, void *, int64_t *, const gpu_view *, gpu_op,
                               const gpu_options *, gpu_stream);
gpu_status gpu_axis_scan_inclusive(const void *, gpu_type, void *, gpu_type, const gpu_view *,
                                   gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_axis_scan_exclusive(const void *, gpu_type, void *, gpu_type, const gpu_view *,
                                   gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_axis_describe(const gpu_call *, const gpu_view *, const gpu_options *, gpu_plan *);
gpu_status gpu_select(const void *, size_t, void *, void *, void *, void *, size_t,
                      const gpu_condition *, const gpu_options *, gpu_stream);
gpu_status gpu_runs(const void *, gpu_type, void *, void *, void *, size_t, const gpu_options *,
                    gpu_stream);
gpu_status gpu_reduce_by_key(const void *, gpu_type, const void *, gpu_type, void *, void *,
                             gpu_type, void *, size_t, gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_scan_by_key_inclusive(const void *, gpu_type, const void *, gpu_type, void *,
                                     gpu_type, size_t, gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_scan_by_key_exclusive(const void *, gpu_type, const void *, gpu_type, void *,
                                     gpu_type, size_t, gpu_op, const gpu_options *, gpu_stream);
gpu_status gpu_by_key_describe(const gpu_call *, gpu_type, const gpu_options *, gpu_plan *);
gpu_status gpu_runs_describe(gpu_type, size_t, const gpu_options *, gpu_plan *);
gpu_status gpu_select_describe(size_t, size_t, const gpu_condition *, const gpu_options *,
                               gpu_plan *);
gpu_status gpu_op_compile(const char *, gpu_op *);
void gpu_op_destroy(gpu_op);
// NOLINTEND(readability-redundant-declaration,readability-named-parameter)
