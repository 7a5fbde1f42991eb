// The arguments of selections and calls by key. Their arrays go in the kernel's arguments, and only
// their functors in its operator.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_LISTS_CUH_
#define PRIMITIVES_OPERATORS_TEMPLATE_LISTS_CUH_

#include "primitives/device/item_flags.cuh"
#include "primitives/operators/template/call.cuh"
#include "primitives/operators/template/operators.cuh"

namespace gpuprims::internal {

// `in` comes from input_of().
template <class In>
auto load_unless_array(const In &in) {
  if constexpr (std::is_pointer_v<In>) {
    return in_arguments{};
  } else {
    return source_of<typename item_of<In>::type>(in, unchanged{});
  }
}

// `out` comes from output_for(). An array of another type than T cannot be written as bytes.
template <class T, class Out>
auto store_unless_array(const Out &out) {
  if constexpr (is_same<Out, T *>) {
    return in_arguments{};
  } else if constexpr (std::is_pointer_v<Out>) {
    return iterator_store<Out>{out};
  } else {
    return checked_store<Out>{out};
  }
}

// Returns an input or output if it is an array of T, and otherwise NULL.
template <class T, class End>
T *array_or_null([[maybe_unused]] const End &end) {
  if constexpr (std::is_convertible_v<End, T *> && std::is_pointer_v<End>) return end;
  return nullptr;
}

// The integer that an `out_count` points to, or `refused`.
template <class Count, class Found = decltype(unwrapped(std::declval<Count>(), 0))>
struct index_of {
  using pointee = std::remove_pointer_t<Found>;
  static constexpr bool is_null = is_one_of<Found, std::nullptr_t, decltype(NULL), int>;
  static constexpr bool is_sound =
      std::is_pointer_v<Found> &&
      is_one_of<pointee, int, unsigned, long, unsigned long, long long, unsigned long long>;
  static_assert(is_sound || is_null, "out_count must point to an integer of 32 or 64 bits");
  using type = either<is_sound, pointee, either<is_null, int64_t, refused>>;
};

template <class Index>
call_settings with_index_type(call_settings settings) {
  settings.index_type = sizeof(Index) == sizeof(int32_t) ? GPU_I32 : GPU_I64;
  return settings;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_LISTS_CUH_
