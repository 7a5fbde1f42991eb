// The little of <type_traits> that kernels need. They compile with no C++ library: see
// platform.cuh.
#ifndef PRIMITIVES_DEVICE_TRAITS_CUH_
#define PRIMITIVES_DEVICE_TRAITS_CUH_

#include "primitives/device/platform.cuh"

namespace gpuprims::internal {

template <class A, class B>
constexpr bool is_same = false;

template <class T>
inline constexpr bool is_same<T, T> = true;

template <class T, class... Others>
constexpr bool is_one_of = (is_same<T, Others> || ...);

template <bool condition, class IfTrue, class IfFalse>
struct choice {
  using type = IfTrue;
};

template <class IfTrue, class IfFalse>
struct choice<false, IfTrue, IfFalse> {
  using type = IfFalse;
};

template <bool condition, class IfTrue, class IfFalse>
using either = typename choice<condition, IfTrue, IfFalse>::type;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_TRAITS_CUH_
