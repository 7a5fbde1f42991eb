// Sorts the arguments of gpuprims.cuh into arrays and functors. An iterator becomes an array if its
// library can say that it is one, and otherwise a functor. A wrong argument fails one assertion,
// and something harmless then takes its place, so that no other error follows.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_ARGUMENTS_CUH_
#define PRIMITIVES_OPERATORS_TEMPLATE_ARGUMENTS_CUH_

#include <type_traits>
#include <utility>

#include "primitives/device/traits.cuh"

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own, whose headers are slow to compile
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier)

namespace gpuprims::internal {

template <class>
constexpr bool never = false;

// ---- Conversions ----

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

template <class Item, class T>
constexpr bool loses_fraction = is_real<Item> && std::is_integral_v<T>;

// What a load gives if the caller's functor cannot be called.
struct no_item {};

template <class T, class Item>
__device__ T converted_to(const Item &item) {
  static_assert(!loses_fraction<Item, T>,
                "floats would be cut to integers; write the identity as a float, such as 0.0f");
  static_assert(
      !narrows<Item, T>(),
      "items would be cut to a narrower type; give the identity their type, such as 0L or "
      "0.0, or cast each item in load(i) or a transform");
  if constexpr (std::is_convertible_v<const Item &, T>) {
    return item;
  } else {
    static_assert(
        is_same<Item, no_item>,
        "an item does not convert to the operator's value; add a transform that makes one");
    return T{};
  }
}

template <class T, class Output>
__host__ __device__ constexpr void check_output() {
  static_assert(!narrows<T, Output>() && !loses_fraction<T, Output>,
                "an output's type cannot hold the results; to cut them, store with a functor");
}

// ---- Iterators ----

// A container has the same types and brackets, but no *.
template <class It, class = void>
constexpr bool is_iterator = false;

template <class It>
inline constexpr bool
    is_iterator<It, std::void_t<typename It::difference_type, decltype(*std::declval<It &>()),
                                decltype(std::declval<It &>()[0])>> = true;

template <class T, class = void>
constexpr bool is_container = false;

template <class T>
inline constexpr bool is_container<T, std::void_t<decltype(std::declval<T &>().begin())>> = true;

// Thrust defines this function, which is found by its argument. It makes a pointer of a device_ptr
// or of a vector's iterator.
template <class It>
auto unwrapped(const It &given, int) -> decltype(try_unwrap_contiguous_iterator(given)) {
  return try_unwrap_contiguous_iterator(given);
}

template <class It>
It unwrapped(const It &given, long) {
  return given;
}

// Each use takes a copy of the iterator, whose brackets need not be const.
template <class It>
struct iterator_load {
  It first;

  __device__ typename It::value_type operator()(ptrdiff_t at) const {
    It own = first;
    return own[static_cast<typename It::difference_type>(at)];
  }
};

// An iterator that only writes may have no type of value.
template <class It, class = void>
struct output_of {
  using type = void;
};

template <class It>
struct output_of<It, std::void_t<typename It::value_type>> {
  using type = typename It::value_type;
};

template <class T>
struct output_of<T *> {
  using type = T;
};

template <class It>
struct iterator_store {
  It first;

  template <class T>
  __device__ void operator()(ptrdiff_t at, const T &result) const {
    It own = first;
    if constexpr (std::is_assignable_v<decltype(own[0]), const T &>) {
      own[at] = result;
    } else {
      static_assert(never<It>, "the results cannot be assigned to an output's items");
    }
  }
};

// ---- Functors ----
// Only device code can ask what a device lambda takes. So in each pair below the first overload is
// preferred where it compiles, and the second one refuses.

template <class Load>
__device__ auto load_with(const Load &load, size_t at, int) -> decltype(load(at)) {
  return load(at);
}

template <class Load>
__device__ no_item load_with(const Load &, size_t, long) {
  static_assert(never<Load>, "an input must be an array, an iterator or a const functor load(i)");
  return {};
}

template <class Store, class T>
__device__ auto store_with(const Store &store, size_t at, const T &result, int)
    -> decltype(void(store(at, result))) {
  store(at, result);
}

template <class Store, class T>
__device__ void store_with(const Store &, size_t, const T &, long) {
  static_assert(never<Store>,
                "an output must be an array, an iterator or a const functor store(i, value)");
}

// ---- Sorting ----

template <class T>
constexpr bool is_array_of_items =
    std::is_pointer_v<T> && std::is_object_v<std::remove_pointer_t<T>>;

// This type takes the place of an argument that has been refused.
struct refused {};

template <class... Arguments>
constexpr bool has_refused = (is_same<Arguments, refused> || ...);

// Returns a pointer to the items, or a functor load(i).
template <class In>
auto input_of(const In &given) {
  auto in = unwrapped(given, 0);
  using Found = decltype(in);
  if constexpr (is_iterator<Found>) {
    return iterator_load<Found>{in};
  } else if constexpr (is_array_of_items<Found> ||
                       (std::is_class_v<Found> && !is_container<Found>)) {
    return in;
  } else {
    static_assert(never<In>, "an input must be a typed pointer, an iterator or a functor load(i)");
    return refused{};
  }
}

// Returns a pointer to outputs, which is NULL for none, or a functor store(i, T).
template <class T, class Out>
auto output_for(const Out &given) {
  auto out = unwrapped(given, 0);
  using Found = decltype(out);
  if constexpr (std::is_convertible_v<Found, T *>) {
    return static_cast<T *>(out);
  } else if constexpr (is_one_of<Found, decltype(NULL), int>) {
    // NULL and 0 arrive as integers. The library refuses any other integer as a bad address.
    return reinterpret_cast<T *>(static_cast<intptr_t>(out));  // NOLINT(performance-no-int-to-ptr)
  } else if constexpr (is_iterator<Found>) {
    check_output<T, typename output_of<Found>::type>();
    return iterator_store<Found>{out};
  } else if constexpr (std::is_class_v<Found> && !is_container<Found>) {
    return out;
  } else if constexpr (is_array_of_items<Found> &&
                       std::is_assignable_v<
                           std::add_lvalue_reference_t<std::remove_pointer_t<Found>>, const T &>) {
    check_output<T, std::remove_pointer_t<Found>>();
    return out;
  } else {
    static_assert(never<Out>,
                  "an output must be a pointer that takes the results, an iterator or a functor "
                  "store(i, value)");
    return refused{};
  }
}

// Host code cannot ask a device lambda what it returns, unless the lambda names that type.
template <class Load>
constexpr bool hides_its_result =
#ifdef __CUDACC_EXTENDED_LAMBDA__
    __nv_is_extended_device_lambda_closure_type(Load) &&
    !__nv_is_extended_device_lambda_with_preserved_return_type(Load);
#else
    false;
#endif

// Finds the type of the items of what input_of() returns, where no operator says what they become.
template <class In, class = void>
struct item_of {
  static_assert(has_refused<In>,
                "this input must be a functor load(i), and a lambda must name its result, as in "
                "(size_t i) -> int");
  using type = refused;
};

template <class T>
struct item_of<T *> {
  using type = std::remove_cv_t<T>;
};

template <class Load>
using loaded_by =
    decltype(std::declval<const std::enable_if_t<!hides_its_result<Load>, Load> &>()(size_t{}));

template <class Load>
struct item_of<Load, std::void_t<loaded_by<Load>>> {
  using type = std::decay_t<loaded_by<Load>>;
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_ARGUMENTS_CUH_
