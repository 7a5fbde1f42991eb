// Which operator, and so which kernels, an entry of catalog.bzl takes. Each struct here has a
// choose<T, scans>(operation, use), which returns use(the operator for items of T). Calls share an
// operator wherever that costs little or no time.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_KERNEL_CHOICE_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_KERNEL_CHOICE_CUH_

#include <type_traits>

#include "primitives/operators/built_in/bitwise.cuh"
#include "primitives/operators/built_in/norms.cuh"
#include "primitives/operators/built_in/numbers.cuh"
#include "primitives/operators/built_in/products.cuh"
#include "primitives/operators/built_in/wide.cuh"

namespace gpuprims::internal {

// Signed integers take the unsigned kernels wherever the bits are the same.
template <class T>
using plain_bits =
    typename either<is_float<T>, std::enable_if<true, T>, std::make_unsigned<T>>::type;

template <class T>
using wider_float = either<sizeof(T) == 2, float, double>;

template <class T, template <class> class Monoid>
using same_type_op = number_op<plain_bits<T>, plain_bits<T>, Monoid<accumulator<plain_bits<T>>>>;

struct sums {
  template <class In, class Out, class Use>
  static gp_kernels of_floats(const gp_operation &operation, Use use) {
    return operation.flags & GPU_SKIP_NAN
               ? use(number_op<In, Out, sum_of_present<accumulator<Out>>>{})
               : use(number_op<In, Out, sum<accumulator<Out>>>{});
  }

  // Signed items share the unsigned kernel where memory hides the cost: in a scan, which is bound
  // by its writes, and for items of 32 bits.
  template <class T, class Out, bool scans, class Use>
  static gp_kernels of_integers_into(Use use) {
    if constexpr (scans || sizeof(T) == 4) {
      using source = extending_source<plain_bits<T>, Out>;
      gp_kernels kernels = use(operator_of<source, sum<Out>, number_sink<Out, sum<Out>>>{});
      kernels.constant = is_signed_integer<T> ? kSignBit<T> : 0;
      return kernels;
    } else {
      return use(number_op<T, Out, sum<Out>>{});
    }
  }

  template <class T, bool scans, class Use>
  static gp_kernels widely(const gp_operation &operation, Use use) {
    if constexpr (!scans || sizeof(T) == 4) {
      using in_f64 = either<scans, number_op<T, T, sum<double>>, reduction_op<T, sum_of_terms>>;
      if (!(operation.flags & GPU_SKIP_NAN)) return use(in_f64{});
    }
    return use(any_type_op<wide_sum_of_present>{});
  }

  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &operation, Use use) {
    const bool widens = operation.out_type != operation.in_type;
    if constexpr (is_float<T>) {
      if constexpr (sizeof(T) < 8) {
        if (operation.flags & GPU_WIDE && operation.out_type != GPU_F64)
          return widely<T, scans>(operation, use);
      }
      return widens ? of_floats<T, wider_float<T>>(operation, use)
                    : of_floats<T, T>(operation, use);
    } else {
      if constexpr (sizeof(T) < 4) {
        if (operation.out_type == GPU_I32 || operation.out_type == GPU_U32)
          return of_integers_into<T, uint32_t, scans>(use);
      }
      if constexpr (sizeof(T) < 8) {
        if (widens) return of_integers_into<T, uint64_t, scans>(use);
      }
      return use(same_type_op<T, sum>{});
    }
  }
};

struct products {
  // A scan's kernel stages outputs of one size, and a reduction's writes any.
  template <class T, bool scans, class Use>
  static gp_kernels of_integers_widened([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (!scans) {
      return use(widening_op<T, wrapping_product>{});
    } else {
      if constexpr (sizeof(T) < 4) {
        if (bytes_in(operation.out_type) == 4)
          return use(widening_scan_op<T, uint32_t, wrapping_product>{});
      }
      return use(widening_scan_op<T, uint64_t, wrapping_product>{});
    }
  }

  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    [[maybe_unused]] const bool widens = operation.out_type != operation.in_type;
    if constexpr (!is_float<T>) {
      if constexpr (sizeof(T) < 8) {
        if (widens) return of_integers_widened<T, scans>(operation, use);
      }
      return use(same_type_op<T, product>{});
    } else if constexpr (sizeof(T) == 8) {
      return use(either<scans, scan_op<T, T, f64_product>, reduction_op<T, f64_product>>{});
    } else if constexpr (scans) {
      return widens ? use(widening_scan_op<T, wider_float<T>, narrow_product<sizeof(T) == 4>>{})
                    : use(scan_op<T, T, narrow_product<false>>{});
    } else {
      return use(reduction_op<T, narrow_product<true>>{});
    }
  }
};

template <bool is_min>
struct unshared_extrema {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &, Use use) {
    return use(number_op<T, T, extremum<T, is_min>>{});
  }
};

// Integers and f64 flip bits to become a maximum. Narrower floats do not, because the instruction
// that compares them gives a NaN of its own, which flipping back would change.
template <bool is_min>
struct extrema {
  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (is_float<T> && sizeof(T) < 8) {
      return unshared_extrema<is_min>::template choose<T, scans>(operation, use);
    } else {
      using U = plain_bits<T>;
      gp_kernels kernels = use(number_op<U, U, flipped<extremum<U, false>>>{});
      if constexpr (is_float<T>) {
        kernels.constant = is_min ? kSignBit<T> : 0;
      } else {
        const U sign = is_signed_integer<T> ? kSignBit<T> : 0;
        kernels.constant = static_cast<U>(is_min ? ~sign : sign);
      }
      return kernels;
    }
  }
};

using minima = extrema<true>;
using maxima = extrema<false>;

template <template <class> class Monoid>
struct unshared {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &, Use use) {
    return use(same_type_op<T, Monoid>{});
  }
};

struct bitwise_logic {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &operation, Use use) {
    using U = plain_bits<T>;
    gp_kernels kernels = use(typename bitwise<U>::whole_operator{});
    kernels.constant = static_cast<U>(operation.op == GPU_AND ? -1 : 0);
    kernels.limit = operation.op == GPU_XOR ? 0 : UINT64_MAX;
    return kernels;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_KERNEL_CHOICE_CUH_
