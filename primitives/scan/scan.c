// gpu_scan_inclusive and gpu_scan_exclusive.
#include "primitives/scan/scan.h"

#include "primitives/host/entry.h"
#include "primitives/scan/kernels.h"
#include "primitives/scan/layout.h"

static void list_buffers(gp_call *call) { gp_add_array_to_array(call); }

static void lay_out(gp_call *call, gp_device device, gp_sizes sizes) {
  call->is_short &= gp_holds_tiles(sizes, call->shape.n, &call->options);
  GP_SET_ARGS(call, gp_lay_out_scan(device, sizes, &call->shape, &call->options, &call->launch));
}

static gp_kernel_names name_kernels(const gp_call *call, gp_sizes sizes) {
  return (gp_kernel_names){
      "primitives/scan/kernel.cuh",
      call->options.length ? "staged_scan_kernel<built_schemes, gp_op, lengths::all>"
                           : "staged_scan_kernel<built_schemes, gp_op, lengths::none>",
      gp_holds_tiles(sizes, 0, &call->options) ? "held_scan_kernel<built_schemes, gp_op>" : NULL,
      false};
}

const gp_family gp_scan = {.flags = GP_OPERATOR_FLAGS | GPU_REVERSE,
                           .takes_length = true,
                           .is_empty = gp_has_no_items,
                           .list_buffers = list_buffers,
                           .find_kernels = gp_scan_kernels,
                           .name_kernels = name_kernels,
                           .lay_out = lay_out};

gpu_status gpu_scan_inclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &gp_scan,
                  .name = __func__,
                  .shape = gp_shape(GPU_SCAN_INCLUSIVE, in_type, out_type, op, n, NULL),
                  .operands = {.source.in = in, .sink.out = out}};
  return gp_run(&call, options, stream);
}

gpu_status gpu_scan_exclusive(const void *in, gpu_type in_type, void *out, gpu_type out_type,
                              size_t n, gpu_op op, const gpu_options *options, gpu_stream stream) {
  gp_call call = {.family = &gp_scan,
                  .name = __func__,
                  .shape = gp_shape(GPU_SCAN_EXCLUSIVE, in_type, out_type, op, n, NULL),
                  .operands = {.source.in = in, .sink.out = out}};
  return gp_run(&call, options, stream);
}

GP_TYPED_CALLS(gpu_scan_inclusive)
GP_TYPED_CALLS(gpu_scan_exclusive)
