// A caller's C as a source, a monoid and a sink. Code has its types and functions; see code.cuh.
#ifndef PRIMITIVES_OPERATORS_COMPILED_OPERATOR_CUH_
#define PRIMITIVES_OPERATORS_COMPILED_OPERATOR_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/operators/compiled/facts.h"

namespace gpuprims::internal {

// `in` streams or is staged as any array is, and load() runs on the items where they arrive.
template <class Code>
struct compiled_array : source_defaults {
  using item = typename Code::item;
  const item *in;
  typename Code::params params;

  __device__ const item *array() const { return in; }
  __device__ typename Code::state map(const item &one, place at) const {
    return Code::load(one, static_cast<int64_t>(at.offset), &params);
  }
};

// load() runs first, once for each item and in neighbouring threads for neighbouring items. This
// source is for a call with no `in`, and for a load() that reads memory. A test of `in` here would
// keep the compiler from starting all of a thread's loads together.
template <class Code, bool has_input>
struct compiled_fetches : source_defaults {
  static constexpr bool is_array = false;
  using item = typename Code::state;
  const typename Code::item *in;
  typename Code::params params;

  __device__ item fetch(uint64_t offset) const {
    const auto index = static_cast<int64_t>(offset);
    typename Code::item one = {};
    if constexpr (has_input) one = in[index];
    return Code::load(one, index, &params);
  }
  __device__ item map(const item &loaded, place) const { return loaded; }
};

template <class Code>
struct compiled_monoid : monoid_defaults {
  using value = typename Code::state;
  static constexpr bool commutes = Code::commutes, nests = is_one_of<value, float, double>;

  static __device__ value identity() { return Code::identity(); }
  static __device__ value combine(const value &a, const value &b) { return Code::combine(a, b); }
};

template <class Code>
struct compiled_sink : sink_defaults {
  static constexpr bool init_is_value = true;
  using value = typename Code::state;
  using output = typename Code::result;
  output *out;
  typename Code::params params;

  __device__ output *array() const { return out; }
  __device__ output finish(const value &total) const { return Code::finish(total, &params); }
  __device__ value resume(const value &init) const { return init; }
  __device__ void store(uint64_t at, const value &total, uint64_t) const {
    out[static_cast<int64_t>(at)] = finish(total);
  }
};

template <class Code, int input_kind>
using compiled_op = operator_of<either<input_kind == GP_ARRAY_INPUT, compiled_array<Code>,
                                       compiled_fetches<Code, input_kind != GP_NO_INPUT>>,
                                compiled_monoid<Code>, compiled_sink<Code>>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_COMPILED_OPERATOR_CUH_
