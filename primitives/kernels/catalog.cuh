// The list of built-in types and operators. Each family of kernels is compiled for all of it.
// Signed integers share the unsigned kernels wherever the bits are the same.
#ifndef PRIMITIVES_KERNELS_CATALOG_CUH_
#define PRIMITIVES_KERNELS_CATALOG_CUH_

#include "primitives/kernels/families.cuh"

namespace gpuprims::internal {

// Each function returns visit(a value of the chosen type), or no kernels where there is none.

template <class Visit>
gp_kernels with_type(gpu_type type, Visit visit) {
  switch (type) {
    case GPU_I8: return visit(int8_t{});
    case GPU_U8: return visit(uint8_t{});
    case GPU_I16: return visit(int16_t{});
    case GPU_U16: return visit(uint16_t{});
    case GPU_I32: return visit(int32_t{});
    case GPU_U32: return visit(uint32_t{});
    case GPU_I64: return visit(int64_t{});
    case GPU_U64: return visit(uint64_t{});
    case GPU_F16: return visit(__half{});
    case GPU_BF16: return visit(__nv_bfloat16{});
    case GPU_F32: return visit(float{});
    case GPU_F64: return visit(double{});
    default: return {};
  }
}

template <class T, class Visit>
gp_kernels with_integer_operator(const gp_operation &operation, Visit visit) {
  using U = std::make_unsigned_t<T>;
  if (operation.out_type != operation.in_type) {
    const bool to_64_bits = operation.out_type == GPU_I64 || operation.out_type == GPU_U64;
    if constexpr (sizeof(T) < 4) {
      if (!to_64_bits) return visit(builtin_op<T, uint32_t, sum>{});
    }
    if constexpr (sizeof(T) < 8) return visit(builtin_op<T, uint64_t, sum>{});
  }
  switch (operation.op) {
    case GPU_SUM: return visit(builtin_op<U, U, sum>{});
    case GPU_PROD: return visit(builtin_op<U, U, product>{});
    case GPU_AND: return visit(builtin_op<U, U, bitwise<GPU_AND>>{});
    case GPU_OR: return visit(builtin_op<U, U, bitwise<GPU_OR>>{});
    case GPU_XOR: return visit(builtin_op<U, U, bitwise<GPU_XOR>>{});
    default: return {};
  }
}

template <class In, class Out, class Visit>
gp_kernels with_float_sum(const gp_operation &operation, Visit visit) {
  return operation.skip_nan ? visit(builtin_op<In, Out, sum_of_present>{})
                            : visit(builtin_op<In, Out, sum>{});
}

template <class Visit>
gp_kernels with_operator(const gp_operation &operation, Visit visit) {
  return with_type(operation.in_type, [&](auto item) {
    using T = decltype(item);
    if (operation.op == GPU_MIN) return visit(builtin_op<T, T, minimum>{});
    if (operation.op == GPU_MAX) return visit(builtin_op<T, T, maximum>{});
    if constexpr (is_float<T>) {
      using wider = std::conditional_t<sizeof(T) == 2, float, double>;
      if (operation.op == GPU_PROD) return visit(builtin_op<T, T, product>{});
      return operation.out_type == operation.in_type ? with_float_sum<T, T>(operation, visit)
                                                     : with_float_sum<T, wider>(operation, visit);
    } else {
      return with_integer_operator<T>(operation, visit);
    }
  });
}

template <class Visit>
gp_kernels with_arg_operator(const gp_operation &operation, Visit visit) {
  return with_type(operation.in_type, [&](auto item) {
    using T = decltype(item);
    return operation.op == GPU_MIN ? visit(arg_op<T, minimum>{}) : visit(arg_op<T, maximum>{});
  });
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KERNELS_CATALOG_CUH_
