// A caller's arrays, functors and operator, as a source, a monoid and a sink.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_OPERATORS_CUH_
#define PRIMITIVES_OPERATORS_TEMPLATE_OPERATORS_CUH_

#include <type_traits>

#include "primitives/device/operator.cuh"

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own, whose headers are slow to compile
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier)

namespace gpuprims::internal {

struct unchanged {
  template <class T>
  __device__ T operator()(const T &item) const {
    return item;
  }
};

template <class T>
constexpr bool is_real = std::is_floating_point_v<T> || is_one_of<T, __half, __nv_bfloat16>;

// Whether a T cannot hold every Item. The two types that a plain 0 and 0.f give are the usual
// slips.
template <class Item, class T>
__host__ __device__ constexpr bool narrows() {
  if constexpr (std::is_integral_v<Item> && std::is_integral_v<T>) {
    return sizeof(T) < sizeof(Item) || (is_same<T, int> && is_same<Item, unsigned>);
  } else if constexpr (is_real<Item> && is_real<T>) {
    return sizeof(T) <= sizeof(Item) && !is_same<Item, T>;
  }
  return false;
}

template <class T, class Item>
__device__ T converted_to(const Item &item) {
  static_assert(!(is_real<Item> && std::is_integral_v<T>),
                "floats would be cut to integers; write the identity as a float, such as 0.0f");
  static_assert(
      !narrows<Item, T>(),
      "items would be cut to a narrower type; give the identity their type, such as 0L or "
      "0.0, or cast each item in load(i) or a transform");
  return item;
}

template <class In, class T, class Transform = unchanged>
struct array_source : source_defaults {
  static_assert(std::is_trivially_copyable_v<In>, "items move as bytes");
  using item = In;
  const In *in;
  Transform transform;

  __device__ const In *array() const { return in; }
  __device__ T map(const In &one, place) const { return converted_to<T>(transform(one)); }
};

template <class Load, class T>
struct load_source : source_defaults {
  static constexpr bool is_array = false;
  using item = T;
  Load load;

  __device__ T fetch(size_t offset) const { return converted_to<T>(load(offset)); }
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

template <class T>
struct value_sink : sink_defaults {
  using output = T;
  __device__ T finish(const T &value) const { return value; }
  __device__ T resume(const T &init) const { return init; }
};

template <class T>
struct array_sink : value_sink<T> {
  T *out;

  __device__ T *array() const { return out; }
  __device__ void store(uint64_t at, const T &value, uint64_t) const { out[at] = value; }
};

template <class Store, class T>
struct store_sink : value_sink<T> {
  static constexpr bool is_array = false;
  Store functor;

  __device__ void store(size_t at, const T &value, uint64_t) const { functor(at, value); }
};

template <class T, class In>
auto source_of(In in) {
  if constexpr (std::is_pointer_v<In>) {
    return array_source<std::remove_cv_t<std::remove_pointer_t<In>>, T>{{}, in, {}};
  } else {
    return load_source<In, T>{{}, in};
  }
}

template <class T, class Out>
auto sink_of(Out out) {
  if constexpr (std::is_pointer_v<Out>) {
    static_assert(std::is_same_v<Out, T *>,
                  "`out` must point to the identity's type; to convert, store with a functor");
    return array_sink<T>{{}, out};
  } else {
    return store_sink<Out, T>{{}, out};
  }
}

template <bool may_reorder = true, class Source, class Op, class Sink>
auto join(const Source &source, const Op &op, const Sink &sink) {
  return operator_of<Source, user_monoid<Op, may_reorder && Source::is_array>, Sink>{
      {{}, op}, source, sink, {}, {}};
}

// `in` and `out` are each a pointer or a functor.
template <class In, class Out, class Op, class T = typename Op::value>
auto user_op(In in, Out out, const Op &op) {
  return join(source_of<T>(in), op, sink_of<T>(out));
}

// This operator keeps its operands in order, whatever the Op says of commuting.
template <class In, class Out, class Op, class T = typename Op::value>
auto ordered_op(In in, Out out, const Op &op) {
  return join<false>(source_of<T>(in), op, sink_of<T>(out));
}

// Array to array has overloads of its own, whose last argument is a transform or options.
template <class In, class Out, class Op>
using unless_arrays =
    std::enable_if_t<!(std::is_pointer_v<In> && std::is_convertible_v<Out, typename Op::value *>),
                     int>;

template <class In, class Op, class Last, class T = typename Op::value>
auto user_op(const In *in, T *out, const Op &op, const Last &last) {
  if constexpr (std::is_base_of_v<gpu_options, Last>) {
    return user_op(in, out, op);
  } else {
    return join(array_source<In, T, Last>{{}, in, last}, op, sink_of<T>(out));
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_OPERATORS_CUH_
