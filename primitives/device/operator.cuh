// What the kernels ask of an operator, with the defaults.
//
//   input, value, output   the types read, combined and written
//   identity()             changes no value that it is combined with
//   load(item, index)      an item as a value
//   combine(a, b)          associative; a reduction also swaps operands
//   start()                the seed
#ifndef PRIMITIVES_DEVICE_OPERATOR_CUH_
#define PRIMITIVES_DEVICE_OPERATOR_CUH_

#include <type_traits>

#include "primitives/device/arguments.h"
#include "primitives/device/stream.cuh"
#include "primitives/layout.h"

namespace gpuprims::internal {

// What precedes the items. The two differ for a float sum, whose identity is -0 but which is +0
// when empty.
template <class T>
struct seed {
  T first_operand;
  T when_empty;
};

template <class Op>
constexpr gp_sizes sizes_of() {
  return {sizeof(typename Op::input), sizeof(typename Op::value), sizeof(typename Op::output),
          std::is_same_v<typename Op::input, typename Op::output>};
}

// Pairwise, which is both shorter in latency and more accurate than a chain.
template <class T, int count, class Combine>
__device__ T fold_tree(T (&values)[count], Combine combine) {
  GP_UNROLL
  for (int distance = 1; distance < count; distance *= 2) {
    GP_UNROLL
    for (int i = 0; i + distance < count; i += 2 * distance) {
      values[i] = combine(values[i], values[i + distance]);
    }
  }
  return values[0];
}

// An operator derives from this, and hides whatever it does differently.
struct operator_defaults {
  // Adds a pack whose first item has `index` to a total of earlier items.
  template <class Op, class T = typename Op::value>
  static __device__ T fold_pack(const Op &op, T total, const pack<typename Op::input> &items,
                                uint64_t index) {
    T values[pack<typename Op::input>::count];
    GP_UNROLL
    for (int i = 0; i < items.count; ++i) values[i] = op.load(items.item[i], index + i);
    return op.combine(total, fold_tree(values, [&](T a, T b) { return op.combine(a, b); }));
  }

  template <class Op>
  static __device__ typename Op::output to_output(const Op &, const typename Op::value &value) {
    return static_cast<typename Op::output>(value);
  }

  // Writes a reduction's result number `at`, whose items began at index `origin`.
  template <class Op>
  static __device__ void store(const Op &op, const gp_args &args, uint64_t at,
                               const typename Op::value &value, uint64_t /*origin*/) {
    static_cast<typename Op::output *>(args.out)[at] = Op::to_output(op, value);
  }

  // Writes a flat reduction's result.
  template <class Op>
  static __device__ void store_whole(const Op &op, const gp_args &args,
                                     const typename Op::value &value) {
    Op::store(op, args, 0, value, 0);
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_OPERATOR_CUH_
