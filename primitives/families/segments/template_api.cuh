// Segmented calls for gpuprims.cuh.
#ifndef PRIMITIVES_FAMILIES_SEGMENTS_TEMPLATE_API_CUH_
#define PRIMITIVES_FAMILIES_SEGMENTS_TEMPLATE_API_CUH_

#include "primitives/families/axes/kernel.cuh"
#include "primitives/families/rows/kernel.cuh"
#include "primitives/families/segments/kernel.cuh"
#include "primitives/operators/template/call.cuh"

namespace gpuprims::internal {

// The library chooses the call's family by the same tests; see gp_submit_segmented().
template <class Scheme, gpu_primitive primitive, class Op>
gpu_status submit_segmented(const Op &op, size_t n, const gpu_segments &segments,
                            const call_settings &settings) {
  constexpr bool scans = primitive != GPU_REDUCE;
  if (gp_takes_rows_kernels(&segments, &settings.options))
    return submit<rows_kernels<scans>, Scheme>(op, settings, gpu_internal_segmented, primitive, n,
                                               &segments);
  if (!segments.offsets)
    return submit<axes_kernels<scans>, Scheme>(op, settings, gpu_internal_segmented, primitive, n,
                                               &segments);
  return submit<segmented_kernels<scans>, Scheme>(op, settings, gpu_internal_segmented, primitive,
                                                  n, &segments);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SEGMENTS_TEMPLATE_API_CUH_
