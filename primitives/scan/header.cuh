// Scans for gpuprims.cuh.
#ifndef PRIMITIVES_SCAN_HEADER_CUH_
#define PRIMITIVES_SCAN_HEADER_CUH_

#include "primitives/header/launch.cuh"
#include "primitives/scan/kernel.cuh"

namespace gpuprims::internal {

template <class Scheme, class Op>
gpu_status run_scan(gpu_primitive primitive, Op op, size_t n, const call_settings &settings) {
  user_call call(primitive, n, nullptr, settings);
  gp_scan_args args =
      gp_lay_out_scan(call.device(), Op::sizes(), &call.shape, &settings.options, &call.launch);
  const auto short_kernel = scan_kernel<Scheme, Op, true, lengths::none>();
  const auto long_kernel = settings.options.length
                               ? scan_kernel<Scheme, Op, false, lengths::all>()
                               : scan_kernel<Scheme, Op, false, lengths::none>();
  const bool is_short = gp_holds_tiles(Op::sizes(), n, &settings.options);
  call.use_tiled_kernel<Scheme>(is_short ? short_kernel : long_kernel);
  if (settings.plan) call.load(is_short ? long_kernel : short_kernel);
  return call.queue<Scheme>(args, args.tiles.grid, op, n);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SCAN_HEADER_CUH_
