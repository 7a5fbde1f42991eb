// Which operator each statistic takes; see kernel_choice.cuh.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_KERNEL_CHOICE_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_KERNEL_CHOICE_CUH_

#include "primitives/operators/built_in/counts.cuh"
#include "primitives/operators/built_in/extremes.cuh"
#include "primitives/operators/built_in/f64_moments.cuh"
#include "primitives/operators/built_in/kernel_choice.cuh"
#include "primitives/operators/built_in/logsumexp.cuh"
#include "primitives/operators/built_in/recurrence.cuh"

namespace gpuprims::internal {

// Chooses for a statistic that takes signed integers as unsigned ones.
template <class T, class Statistic, class Use>
gp_kernels use_with_sign(Use use) {
  gp_kernels kernels = use(reduction_op<plain_bits<T>, Statistic>{});
  kernels.constant = is_signed_integer<T> ? kSignBit<T> : 0;
  return kernels;
}

struct counts {
  template <class Bits, class Use>
  static gp_kernels scan([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (sizeof(Bits) == 1 || sizeof(Bits) == 4) {
      if (operation.out_type == GPU_I32 || operation.out_type == GPU_U32)
        return use(scan_op<Bits, uint32_t, tally<uint32_t>>{});
      return use(scan_op<Bits, uint64_t, tally<uint64_t>>{});
    } else {
      if constexpr (sizeof(Bits) == 2) {
        if (bytes_in(operation.out_type) == 8)
          return use(widening_scan_op<Bits, uint64_t, tally<uint64_t>>{});
      }
      return use(any_type_op<tally<uint64_t>>{});
    }
  }

  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &operation, Use use) {
    gp_kernels kernels;
    if constexpr (scans) {
      kernels = scan<unsigned_like<T>>(operation, use);
    } else {
      kernels = use(counting_op<unsigned_like<T>>{});
    }
    kernels.constant = is_float<T> ? kSignBit<T> - 1 : UINT64_MAX;
    kernels.limit = UINT64_MAX;
    if constexpr (is_float<T>) {
      const auto infinite = static_cast<T>(__builtin_inf());
      if (operation.flags & GPU_SKIP_NAN && operation.op != GPU_ALL) {
        kernels.limit = 0;
        memcpy(&kernels.limit, &infinite, sizeof(T));
      }
    }
    return kernels;
  }
};

struct ranges {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &, Use use) {
    return use_with_sign<T, extremes<plain_bits<T>>>(use);
  }
};

struct largest_magnitudes {
  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (is_same<T, float>) {
      if (operation.out_type == GPU_F64)
        return use(widening_op<T, largest_magnitude<double>>{});  // The wider type is for `init`.
    }
    return use(reduction_op<T, largest_magnitude<accumulator<T>>>{});
  }
};

struct sums_of_terms {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &operation, Use use) {
    gp_kernels kernels = use(reduction_op<T, sum_of_terms>{});
    kernels.constant = operation.op == GPU_SUM_SQUARES || operation.op == GPU_NORM;
    return kernels;
  }
};

struct norms {
  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (sizeof(T) == 8) {
      return use(reduction_op<T, scaled_squares>{});
    } else {
      return sums_of_terms::choose<T, scans>(operation, use);
    }
  }
};

struct dots {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &, Use use) {
    return use(statistic_op<paired_input<array_input<T>>, sum_of_products>{});
  }
};

struct spreads {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &, Use use) {
    return use_with_sign<T, either<is_same<T, double>, f64_moments, moments>>(use);
  }
};

// Segments and runs never have a count that the host knows.
template <class Bits>
struct stand_in<reduction_op<Bits, integer_mean>> {
  using op = reduction_op<Bits, moments>;
};

struct means {
  template <class T, bool scans, class Use>
  static gp_kernels choose(const gp_operation &operation, Use use) {
    if constexpr (is_same<T, double>) {
      if (operation.count != GP_UNKNOWN_COUNT) return use(reduction_op<T, f64_mean>{});
    } else if constexpr (is_float<T>) {
      if (operation.count != GP_UNKNOWN_COUNT)
        return sums_of_terms::choose<T, scans>(operation, use);
    } else if constexpr (sizeof(T) < 8) {
      if (operation.count <= integer_mean::kMostItems) return use_with_sign<T, integer_mean>(use);
    }
    return spreads::choose<T, scans>(operation, use);
  }
};

// Gathered rows may be absent, so only the kernel knows their count.
struct means_of_rows {
  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (is_float<T> && sizeof(T) < 8) {
      return use(reduction_op<T, counted_mean>{});
    } else {
      return spreads::choose<T, scans>(operation, use);
    }
  }
};

struct logsumexps {
  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    using statistic = logsumexp<accumulator<T>>;
    if constexpr (is_same<T, float>) {
      if (operation.out_type == GPU_F64)
        return use(either<scans, widening_scan_op<T, double, logsumexp<double>>,
                          widening_op<T, logsumexp<double>>>{});
    }
    if constexpr (scans && sizeof(T) == 2) {
      if (operation.out_type == GPU_F32) return use(widening_scan_op<T, float, statistic>{});
    }
    return use(either<scans, scan_op<T, T, statistic>, reduction_op<T, statistic>>{});
  }
};

template <class In, class Out, class Statistic = recurrence<accumulator<In>>>
using recurrence_op =
    statistic_op<paired_input<array_input<In>>, Statistic, statistic_sink<Out, Statistic>>;

using any_recurrence_op = statistic_op<paired_input<any_input<double>>, recurrence<double>>;

template <>
struct stand_in<recurrence_op<__half, float>> {
  using op = any_recurrence_op;
};

template <>
struct stand_in<recurrence_op<__nv_bfloat16, float>> {
  using op = any_recurrence_op;
};

struct recurrences {
  template <class T, bool scans, class Use>
  static gp_kernels choose([[maybe_unused]] const gp_operation &operation, Use use) {
    if constexpr (sizeof(T) < 8) {
      if (operation.out_type == GPU_F64 || operation.flags & GPU_WIDE)
        return use(any_recurrence_op{});
      if (operation.out_type == GPU_F32) return use(recurrence_op<T, float>{});
    }
    return use(recurrence_op<T, T>{});
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_KERNEL_CHOICE_CUH_
