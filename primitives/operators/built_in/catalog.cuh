// Finds a call's kernels among the entries that catalog.bzl lists for its family in this build.
// Looking an entry up is what instantiates its kernels.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_CATALOG_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_CATALOG_CUH_

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "catalog_list.h"
#include "primitives/device/kernel_set.cuh"
#include "primitives/operators/built_in/arg.cuh"
#include "primitives/operators/built_in/kernel_choice.cuh"
#include "primitives/operators/built_in/statistic_kernel_choice.cuh"
#include "schemes/built.cuh"

namespace gpuprims::internal {

template <class Kernels, class Op>
gp_kernels built_in_kernels() {
  static_assert(sizeof(Op) == sizeof(gp_operands), "the host passes gp_operands as the operator");
  return kernels_of<Kernels, built_schemes, Op>();
}

// One input type with one operator.
template <gpu_type type, class T, gpu_op op, class Choice, bool has_init>
struct entry {
  using item = T;
  using kernel_choice = Choice;
  static constexpr gpu_type in_type = type;
  static constexpr bool takes_init = has_init;

  static bool serves(const gp_operation &operation) {
    return operation.in_type == type && operation.op == op;
  }
};

// ---- The forms in which a family takes an entry's operator ----

struct for_one_result {
  static constexpr bool scans = false;
  template <class Op>
  using op = Op;
};

struct for_scans : for_one_result {
  static constexpr bool scans = true;
};

struct for_indices : for_one_result {
  template <class Op>
  using op = arg_op<Op>;
};

template <class Sink>
struct uncarried : Sink {
  static constexpr bool carries = false;
};

// A reduction of lines or segments is spared the registers of a seed if it can have none.
struct for_many_results : for_one_result {
  template <class Op, class Sink = typename Op::sink_type>
  using op = operator_of<typename Op::source_type, typename Op::monoid_type,
                         either<Sink::resumes, Sink, uncarried<Sink>>>;
};

// Calls that widen share one kernel here, whatever their items.
template <class Form>
struct with_stand_ins : Form {
  template <class Op>
  using op = typename Form::template op<typename stand_in<Op>::op>;
};

template <class Sink>
struct rarely_used : Sink {
  static constexpr bool is_rare = true;
};

// Only the operators that models use on narrow floats, and sums of 32-bit integers, earn the
// family's quicker kernels.
template <class Form>
struct with_few_quick_kernels : Form {
  template <class Op, class T = typename Op::item, class Monoid = typename Op::monoid_type>
  static constexpr bool is_usual =
      is_float<T> && sizeof(T) < 8
          ? is_one_of<Monoid, sum<float>, extremum<T, true>, extremum<T, false>, counted_mean,
                      moments, sum_of_terms, sum_of_products, logsumexp<float>, recurrence<float>>
          : sizeof(T) == 4 && is_same<Monoid, sum<uint32_t>>;

  template <class Op, class Whole = typename Form::template op<Op>>
  using op = either<is_usual<Op>, Whole,
                    operator_of<typename Whole::source_type, typename Whole::monoid_type,
                                rarely_used<typename Whole::sink_type>>>;
};

template <class... Entries>
struct entries {
  // Returns use(the entry for the input type), or no kernels. No two entries may have one type.
  template <class Use>
  static gp_kernels with_type([[maybe_unused]] gpu_type type, [[maybe_unused]] Use use) {
    gp_kernels found = {};
    (void)((Entries::in_type == type && (found = use(Entries{}), true)) || ...);
    return found;
  }

  // This is a gp_kernel_finder.
  template <class Kernels, class Form>
  static gp_kernels find([[maybe_unused]] const gp_operation &operation) {
    gp_kernels found = {};
    (void)((Entries::serves(operation) && (found = of<Kernels, Form, Entries>(operation), true)) ||
           ...);
    return found;
  }

 private:
  template <class Kernels, class Form, class Entry>
  static gp_kernels of(const gp_operation &operation) {
    return Entry::kernel_choice::template choose<typename Entry::item, Form::scans>(
        operation, [](auto chosen) {
          using Op = decltype(chosen);
          static_assert(!Entry::takes_init || Op::sink_type::resumes,
                        "catalog.bzl says TAKES_INIT, but the operator cannot go on from `init`");
          return built_in_kernels<Kernels, typename Form::template op<Op>>();
        });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_CATALOG_CUH_
