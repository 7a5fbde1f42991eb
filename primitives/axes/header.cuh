// Calls along axes, and on equal segments, for gpuprims.cuh.
#ifndef PRIMITIVES_AXES_HEADER_CUH_
#define PRIMITIVES_AXES_HEADER_CUH_

#include "primitives/axes/kernel.cuh"
#include "primitives/axes/layout.h"
#include "primitives/header/launch.cuh"

namespace gpuprims::internal {

template <class Op>
gp_axes_work work_of(user_call &call, const Op &op) {
  const void *in = nullptr;
  if constexpr (Op::source_type::is_array) in = op.source.in;
  const gp_device device = gp_is_scan(call.shape.primitive) ? call.device() : gp_device{};
  return {Op::sizes(), call.shape.primitive, call.settings.options.flags, Op::commutes, in, nullptr,
          device};
}

// `outputs` and `workspace_bytes` are as user_call::queue() and gpu_plan have them.
template <class Scheme, gpu_primitive primitive, class Op>
gpu_status queue_on_axes(user_call &call, gp_axes_args args, Op op, size_t outputs,
                         size_t workspace_bytes) {
  call.checks.call.workspace_bytes = workspace_bytes;
  call.use_tiled_kernel<Scheme>(axes_kernel<Scheme, Op, primitive != GPU_REDUCE>);
  return call.queue<Scheme>(args, args.grid, op, outputs);
}

template <class Scheme, gpu_primitive primitive, class Op>
gpu_status run_on_view(Op op, const gpu_view &view, const call_settings &settings) {
  user_call call(primitive, 0, nullptr, settings);
  const gpu_status status = gpu_internal_check_view(primitive, &view, &call.shape.n);
  if (status != GPU_OK) return status;
  call.checks.call.view = &view;
  const gp_axes_work work = work_of(call, op);
  return queue_on_axes<Scheme, primitive>(call, gp_lay_out_axes(work, &view, &call.launch), op, 1,
                                          gp_most_axes_scratch(work, call.shape.n));
}

template <class Scheme, gpu_primitive primitive, class Op>
gpu_status run_on_rows(user_call &call, Op op, size_t outputs) {
  return queue_on_axes<Scheme, primitive>(
      call, gp_lay_out_rows(work_of(call, op), &call.shape, &call.launch), op, outputs,
      gp_most_rows_scratch(Op::sizes(), call.shape.n));
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_HEADER_CUH_
