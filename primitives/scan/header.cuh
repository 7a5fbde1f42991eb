// Scans for gpuprims.cuh.
#ifndef PRIMITIVES_SCAN_HEADER_CUH_
#define PRIMITIVES_SCAN_HEADER_CUH_

#include <initializer_list>

#include "primitives/header/launch.cuh"
#include "primitives/scan/kernel.cuh"

namespace gpuprims::internal {

template <class Scheme, class Op>
gpu_status run_scan(gpu_primitive primitive, Op op, size_t n, const call_settings &settings) {
  user_call call(primitive, n, nullptr, settings);
  gp_scan_args args =
      gp_lay_out_scan(call.device(), Op::sizes(), &call.shape, &settings.options, &call.launch);
  const auto short_kernel = scan_kernel<Scheme, Op, true, lengths::none>();
  const auto long_kernel = scan_kernel<Scheme, Op, false, lengths::none>();
  const auto length_kernel = scan_kernel<Scheme, Op, false, lengths::all>();
  call.use_tiled_kernel<Scheme>(settings.options.length                             ? length_kernel
                                : gp_holds_tiles(Op::sizes(), n, &settings.options) ? short_kernel
                                                                                    : long_kernel);
  const gpu_status status = call.queue<Scheme>(args, args.tiles.grid, op, n);
  if (call.was_first) {
    for (const auto kernel : {short_kernel, long_kernel, length_kernel}) call.load(kernel);
  }
  return status;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_HEADER_CUH_
