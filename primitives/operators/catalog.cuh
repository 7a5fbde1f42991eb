// Finds a call's kernels among the rows that catalog.bzl lists for its family in this build.
// Looking a row up is what instantiates it.
#ifndef PRIMITIVES_OPERATORS_CATALOG_CUH_
#define PRIMITIVES_OPERATORS_CATALOG_CUH_

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "catalog_list.h"
#include "primitives/device/tile.cuh"
#include "primitives/operators/recipes.cuh"
#include "primitives/operators/statistic_recipes.cuh"
#include "schemes/built.cuh"

namespace gpuprims::internal {

template <gpu_type type, class T, gpu_op op, class Recipe>
struct row {
  using item = T;
  using recipe = Recipe;
  static bool serves(const gp_operation &operation) {
    return operation.in_type == type && operation.op == op;
  }
};

template <class... Rows>
struct rows {
  // Returns use(the operation's row), or no kernels.
  template <class Use>
  static gp_kernels with_row([[maybe_unused]] const gp_operation &operation,
                             [[maybe_unused]] Use use) {
    gp_kernels found = {};
    (void)((Rows::serves(operation) && (found = use(Rows{}), true)) || ...);
    return found;
  }

  // Returns use(the operation's operator), or no kernels.
  template <bool scans = false, class Use>
  static gp_kernels with_operator(const gp_operation &operation, Use use) {
    return with_row(operation, [&](auto found) {
      using Row = decltype(found);
      return Row::recipe::template choose<typename Row::item, scans>(operation, use);
    });
  }
};

template <class Sink>
struct uncarried : Sink {
  static constexpr bool carries = false;
};

// For reductions of lines and segments, which are spared a seed's registers if they can have none.
template <class Op, class Sink = typename Op::sink_type>
using line_op = operator_of<typename Op::source_type, typename Op::monoid_type,
                            either<Sink::resumes, Sink, uncarried<Sink>>>;

// For a kernel that is its own second launch.
template <class Args, class Op, class ShortArgs = Args>
gp_kernels kernels_of(void (*kernel)(Args, Op), void (*short_kernel)(ShortArgs, Op) = nullptr) {
  static_assert(sizeof(Op) == sizeof(gp_operands), "the host passes gp_operands as the operator");
  const void *address = kernel_address(kernel);
  return {address, built_schemes::needs_second_launch ? address : nullptr, Op::sizes(), 0,
          0,       short_kernel ? kernel_address(short_kernel) : nullptr};
}

// For one whose finishing job is to clear its scratch.
template <class Args, class Op, class ShortArgs = Args>
gp_kernels tiled_kernels_of(void (*kernel)(Args, Op),
                            void (*short_kernel)(ShortArgs, Op) = nullptr) {
  gp_kernels kernels = kernels_of(kernel, short_kernel);
  if constexpr (built_schemes::needs_second_launch)
    kernels.second_kernel = kernel_address(second_launch_clear_kernel<>);
  return kernels;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_CATALOG_CUH_
