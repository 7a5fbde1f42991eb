// A caller's arrays, functors and operator, as a source, a monoid and a sink.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_OPERATORS_CUH_
#define PRIMITIVES_OPERATORS_TEMPLATE_OPERATORS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/operators/template/arguments.cuh"

namespace gpuprims::internal {

struct unchanged {
  template <class T>
  __device__ T operator()(const T &item) const {
    return item;
  }
};

template <class In, class T, class Transform = unchanged>
struct array_source : source_defaults {
  static_assert(std::is_trivially_copyable_v<In>, "items move as bytes");
  using item = In;
  const In *in;
  Transform transform;

  __device__ const In *array() const { return in; }
  __device__ T map(const In &one, place) const { return converted_to<T>(transform(one)); }
};

template <class Load, class T, class Transform = unchanged>
struct load_source : source_defaults {
  static constexpr bool is_array = false;
  using item = T;
  Load load;
  Transform transform;

  __device__ T fetch(size_t offset) const {
    return converted_to<T>(transform(load_with(load, offset, 0)));
  }
  __device__ T map(const T &value, place) const { return value; }
};

template <class Combine, class T>
struct functor_op {
  using value = T;
  Combine functor;
  T neutral;

  __device__ T identity() const { return neutral; }
  __device__ T combine(const T &earlier, const T &later) const { return functor(earlier, later); }
};

template <class Op, class = void>
constexpr bool says_it_commutes = false;

template <class Op>
inline constexpr bool says_it_commutes<Op, std::void_t<decltype(Op::commutes)>> = Op::commutes;

template <class Op, bool may_reorder = true>
struct user_monoid : monoid_defaults {
  using value = typename Op::value;
  static_assert(std::is_trivially_copyable_v<value>, "values move as bytes");
  static constexpr bool commutes = may_reorder && says_it_commutes<Op>, nests = is_real<value>;
  Op op;

  __device__ value identity() const { return op.identity(); }
  __device__ value combine(const value &a, const value &b) const { return op.combine(a, b); }
};

template <class T, class Output = T>
struct value_sink : sink_defaults {
  static constexpr bool init_is_value = true;
  using output = Output;
  __device__ Output finish(const T &value) const { return value; }
  __device__ T resume(const T &init) const { return init; }
};

template <class T, class Output = T>
struct array_sink : value_sink<T, Output> {
  Output *out;

  __device__ Output *array() const { return out; }
  __device__ void store(uint64_t at, const T &value, uint64_t) const { out[at] = value; }
};

// A caller's store(i, result), which is checked where it is called.
template <class Store>
struct checked_store {
  Store functor;

  template <class T>
  __device__ void operator()(size_t at, const T &result) const {
    store_with(functor, at, result, 0);
  }
};

template <class Store, class T>
struct store_sink : value_sink<T> {
  static constexpr bool is_array = false;
  checked_store<Store> functor;

  __device__ void store(size_t at, const T &value, uint64_t) const { functor(at, value); }
};

// `in` comes from input_of(). `last` is the last argument of a call, which is either its options or
// a transform.
template <class T, class In, class Last>
auto source_of(const In &in, const Last &last) {
  if constexpr (std::is_base_of_v<gpu_options, Last>) {
    return source_of<T>(in, unchanged{});
  } else if constexpr (std::is_pointer_v<In>) {
    return array_source<typename item_of<In>::type, T, Last>{{}, in, last};
  } else {
    return load_source<In, T, Last>{{}, in, last};
  }
}

// `out` comes from output_for().
template <class T, class Out>
auto sink_of(const Out &out) {
  if constexpr (std::is_pointer_v<Out>) {
    return array_sink<T, std::remove_pointer_t<Out>>{{}, out};
  } else {
    return store_sink<Out, T>{{}, {out}};
  }
}

template <class Op, class = void>
constexpr bool is_operator = false;

template <class Op>
inline constexpr bool is_operator<Op, std::void_t<typename Op::value>> = true;

// Returns a call's operator, or `refused`. Unless it `may_reorder`, the operator keeps its operands
// in order, whatever the Op says of commuting.
template <bool may_reorder = true, class In, class Out, class Op, class Last = unchanged>
auto user_op(const In &given_in, const Out &given_out, const Op &op, const Last &last = {}) {
  if constexpr (is_operator<Op>) {
    using T = typename Op::value;
    const auto in = input_of(given_in);
    const auto out = output_for<T>(given_out);
    if constexpr (has_refused<std::decay_t<decltype(in)>, std::decay_t<decltype(out)>>) {
      return refused{};
    } else {
      auto source = source_of<T>(in, last);
      auto sink = sink_of<T>(out);
      using monoid = user_monoid<Op, may_reorder &&decltype(source)::is_array>;
      return operator_of<decltype(source), monoid, decltype(sink)>{{{}, op}, source, sink, {}, {}};
    }
  } else {
    static_assert(never<Op>,
                  "the operator must be monoid(functor, identity), or a struct with a value type");
    return refused{};
  }
}

template <class In, class Out, class Op>
auto ordered_op(const In &in, const Out &out, const Op &op) {
  return user_op<false>(in, out, op);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_OPERATORS_CUH_
