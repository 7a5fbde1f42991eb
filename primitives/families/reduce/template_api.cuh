// What gpuprims.cuh needs to end a caller's own kernel in a reduction.
#ifndef PRIMITIVES_FAMILIES_REDUCE_TEMPLATE_API_CUH_
#define PRIMITIVES_FAMILIES_REDUCE_TEMPLATE_API_CUH_

#include "primitives/families/reduce/kernel.cuh"
#include "primitives/operators/template/operators.cuh"

namespace gpuprims::internal {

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

// The result has no items of its own to count, so its `n` only says that it is not empty.
template <class Op>
fused_reduction<Op> fuse(const Op &op, typename Op::value *out) {
  gp_reduce_args args = {};
  args.n = 1;
  return {args, {{{}, op}, {}, {{{}, out}}, {}, {}}};
}

template <class Op>
__global__ void second_launch_fused_kernel(const fused_reduction<Op> fused) {
  follow_previous_kernel();
  finish_reduction(fused.args, fused.op);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_REDUCE_TEMPLATE_API_CUH_
