// Segmented calls for gpuprims.cuh.
#ifndef PRIMITIVES_SEGMENTS_HEADER_CUH_
#define PRIMITIVES_SEGMENTS_HEADER_CUH_

#include "primitives/axes/header.cuh"
#include "primitives/header/launch.cuh"
#include "primitives/segments/kernel.cuh"

namespace gpuprims::internal {

template <class Scheme, gpu_primitive primitive, class Op>
gpu_status run_segmented(Op op, size_t n, const gpu_segments &segments,
                         const call_settings &settings) {
  constexpr bool scans = primitive != GPU_REDUCE;
  user_call call(primitive, n, &segments, settings);
  const size_t outputs = scans ? n : segments.count;
  if (!segments.offsets) return run_on_rows<Scheme, primitive>(call, op, outputs);
  gp_segment_args args = gp_lay_out_segments(call.device(), Op::sizes(), &call.shape,
                                             settings.options.flags, &call.launch);
  call.use_tiled_kernel<Scheme>(segmented_kernel<Scheme, Op, scans>);
  call.checks.call.offsets_argument = static_cast<void *>(&args.offsets);
  call.checks.call.workspace_bytes = gp_most_segments_scratch(&args, Op::sizes());
  return call.queue<Scheme>(args, args.tiles.grid, op, outputs);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SEGMENTS_HEADER_CUH_
