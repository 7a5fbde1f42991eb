// gpu_scan_inclusive and gpu_scan_exclusive.
#include "primitives/families/families.h"
#include "primitives/families/scan/layout.h"

gp_kernel_finder gp_scan_kernels;

static void list_buffers(gp_call *call) { gp_add_array_to_array(call); }

static gp_variant lay_out(gp_call *call) {
  GP_SET_ARGS(call, gp_lay_out_scan(&call->work, &call->launch));
  return gp_scan_variant(&call->work);
}

const gp_family gp_scan = {
    .flags = GP_OPERATOR_FLAGS | GPU_REVERSE,
    .scans = true,
    .takes_length = true,
    .auto_kind = GP_AUTO_SCAN,
    .kernels = &(const gp_kernel_sources){.built_in = gp_scan_kernels,
                                          .header = "primitives/families/scan/kernel.cuh",
                                          .kernel_set = "scan_kernels",
                                          .variants = gp_scan_variants},
    .list_buffers = list_buffers,
    .lay_out = lay_out,
    .has_no_outputs = gp_has_no_items};

static gpu_status submit(gp_call *call, gpu_primitive primitive) {
  gp_set_flat_family(call, primitive);
  return gp_submit(call);
}

gpu_status gpu_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return submit(&call, GPU_SCAN_INCLUSIVE);
}

gpu_status gpu_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = gp_call_of_op(__func__, in, in_type, out, out_type, n, op, options, stream);
  return submit(&call, GPU_SCAN_EXCLUSIVE);
}

gpu_status gpu_internal_scan(gp_template *op, gpu_primitive primitive, size_t n) {
  gp_call call = gp_call_of_template(op, n);
  return submit(&call, primitive);
}

GP_TYPED_CALLS(gpu_scan_inclusive)
GP_TYPED_CALLS(gpu_scan_exclusive)
