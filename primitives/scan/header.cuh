// Scans for gpuprims.cuh.
#ifndef PRIMITIVES_SCAN_HEADER_CUH_
#define PRIMITIVES_SCAN_HEADER_CUH_

#include "primitives/header/launch.cuh"
#include "primitives/scan/kernel.cuh"

namespace gpuprims::internal {

template <class Scheme, class Op>
gpu_status run_scan(gpu_primitive primitive, Op op, size_t n, const call_settings &settings) {
  user_call call(primitive, n, nullptr, settings);
  gp_scan_args args = gp_lay_out_scan(call.device(), Op::sizes(), &call.shape,
                                      settings.options.flags, &call.launch);
  call.use_tiled_kernel<Scheme>(scan_kernel<Scheme, Op>);
  return call.queue<Scheme>(args, args.tiles.grid, op, n);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_HEADER_CUH_
