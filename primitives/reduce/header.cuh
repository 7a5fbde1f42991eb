// Reductions for gpuprims.cuh.
#ifndef PRIMITIVES_REDUCE_HEADER_CUH_
#define PRIMITIVES_REDUCE_HEADER_CUH_

#include "primitives/header/launch.cuh"
#include "primitives/header/operators.cuh"
#include "primitives/reduce/kernel.cuh"

namespace gpuprims::internal {

template <class Scheme, class Op>
gpu_status run_reduce(Op op, size_t n, const call_settings &settings) {
  user_call call(GPU_REDUCE, n, nullptr, settings);
  gp_reduce_args args = gp_lay_out_reduce(Op::sizes(), n, &settings.options, &call.launch);
  const auto long_kernel = reduce_kernel<Scheme, Op>;
  auto short_kernel = long_kernel;
  bool is_short = false;
  if constexpr (kStreams<Op>) {
    short_kernel = short_reduce_kernel<Op>;
    is_short = gp_is_short_reduction(&args, op.source.in);
  }
  call.launch.kernel = call.launch.second_kernel =
      call.handle_of(is_short ? short_kernel : long_kernel);
  const gpu_status status = call.queue<Scheme>(args, args.grid, op, 1);
  if (call.was_first) call.load(is_short ? long_kernel : short_kernel);
  return status;
}

// A caller's kernel that ends in a reduction has its values already, and no options.
template <class T>
struct no_source : source_defaults {
  using item = T;
};

template <class T>
struct fused_sink : array_sink<T> {
  static constexpr bool carries = false;
};

template <class Op, class T = typename Op::value>
struct fused_reduction {
  gp_reduce_args args;
  operator_of<no_source<T>, user_monoid<Op>, fused_sink<T>> op;
};

template <class Op>
__global__ void second_launch_fused_kernel(const fused_reduction<Op> fused) {
  follow_previous_kernel();
  finish_reduction(fused.args, fused.op);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_REDUCE_HEADER_CUH_
