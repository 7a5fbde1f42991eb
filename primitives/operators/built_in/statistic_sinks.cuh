// The sinks of statistics; see statistic.cuh.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_SINKS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_SINKS_CUH_

#include "primitives/operators/built_in/any_type.cuh"
#include "primitives/operators/built_in/operands.h"

namespace gpuprims::internal {

constexpr gpu_op kNoOp = GPU_OP_32_BITS;

// Divides a total that is far from the ends of f64's range by a count, given about the count's
// reciprocal. One correction rounds as a division does, which would take longer than all the rest
// of a short line.
__device__ inline double per_count(double total, double count, double reciprocal) {
  const double share = total * reciprocal;
  const double left_over = fma(-share, count, total);
  return fabs(left_over) > 0 ? fma(left_over, reciprocal, share) : share;
}

// The result is NaN for a count of 0.
__device__ inline double per_count(double total, double count) {
  return per_count(total, count, reciprocal_of(count));
}

__device__ inline double mean_of(const gp_sink &sink, double total) {
  return per_count(total, static_cast<double>(sink.count), sink.reciprocal);
}

template <class Out, class Statistic>
struct statistic_sink : gp_sink, sink_defaults {
  static constexpr bool is_built_in = true;
  using output = Out;
  using value = typename Statistic::value;

  __device__ Out *array() const { return static_cast<Out *>(out); }
  template <class Total>
  __device__ Out finish(const Total &total) const {
    return static_cast<Out>(Statistic::finish(*this, total));
  }
  __device__ value resume(Out init) const {
    return Statistic::resume(*this, static_cast<accumulator<Out>>(init));
  }
  __device__ void store(uint64_t at, const value &total, uint64_t) const {
    array()[at] = finish(total);
  }
};

// This sink writes every output type. Choosing the type costs little, as a reduction either
// writes few results or stores several together.
template <class Statistic>
struct any_sink : gp_sink, sink_defaults {
  static constexpr bool is_array = false, converts = true, is_built_in = true;
  static constexpr bool resumes = Statistic::resumes;
  using output = uint64_t;
  using value = typename Statistic::value;

  __device__ output read(const void *array, uint64_t at) const {
    return read_number(array, at, type);
  }
  __device__ void write(uint64_t at, output bits) const { write_number(out, at, type, bits); }
  template <class Total>
  __device__ output finish(const Total &total) const {
    return encoded(Statistic::finish(*this, total), type);
  }
  __device__ value resume([[maybe_unused]] output init) const {
    if constexpr (Statistic::resumes) {
      return Statistic::resume(*this, decoded<typename Statistic::result>(init, type));
    } else {
      return {};
    }
  }

  // for_each(visit) calls visit(k, at) for each totals[k] that is to become result number `at`. The
  // totals share the branches on the call's operator and type.
  template <int count, class ForEach>
  __device__ void store_several(const value (&totals)[count], ForEach for_each) const {
    typename Statistic::result results[count];
    const auto finish_each = [&](const gp_sink &known) {
      GP_UNROLL
      for (int k = 0; k < count; ++k) results[k] = Statistic::finish(known, totals[k]);
    };
    const bool is_pair = Statistic::pair_op != kNoOp && op == Statistic::pair_op;
    const auto write_each = [&](int place_in_pair) {
      with_type<typename Statistic::result>(type, [&](auto zero) {
        using Out = decltype(zero);
        for_each([&](int k, int64_t at) {
          static_cast<Out *>(out)[is_pair ? 2 * at + place_in_pair : at] =
              static_cast<Out>(results[k]);
        });
      });
    };
    if (count > 1 && Statistic::usual_op != kNoOp && op == Statistic::usual_op) {
      gp_sink known = *this;
      known.op = static_cast<uint8_t>(Statistic::usual_op);
      finish_each(known);
    } else {
      finish_each(*this);
    }
    write_each(0);
    if constexpr (Statistic::pair_op != kNoOp) {
      if (!is_pair) return;
      GP_UNROLL
      for (int k = 0; k < count; ++k) results[k] = Statistic::finish_second(*this, totals[k]);
      write_each(1);
    }
  }

  template <int count>
  static __device__ void store_adjacent(const any_sink &sink, uint64_t at,
                                        const value (&totals)[count], uint64_t) {
    typename Statistic::result results[count];
    GP_UNROLL
    for (int k = 0; k < count; ++k) results[k] = Statistic::finish(sink, totals[k]);
    with_type<typename Statistic::result>(sink.type, [&](auto zero) {
      using Out = decltype(zero);
      if constexpr (Statistic::pair_op != kNoOp) {
        if (sink.op == Statistic::pair_op) {
          adjacent<Out, 2 * count> pairs;
          GP_UNROLL
          for (int k = 0; k < count; ++k) {
            pairs.of[2 * k] = static_cast<Out>(results[k]);
            pairs.of[2 * k + 1] = static_cast<Out>(Statistic::finish_second(sink, totals[k]));
          }
          return pairs.store_to(static_cast<Out *>(sink.out) + 2 * at);
        }
      }
      adjacent<Out, count> outputs;
      GP_UNROLL
      for (int k = 0; k < count; ++k) outputs.of[k] = static_cast<Out>(results[k]);
      outputs.store_to(static_cast<Out *>(sink.out) + at);
    });
  }

  __device__ void store(uint64_t at, const value &total, uint64_t) const {
    store_several<1>({total}, [&](auto visit) { visit(0, at); });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_STATISTIC_SINKS_CUH_
