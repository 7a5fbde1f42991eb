// A predicate of gpuprims.cuh as a selection's Test.
#ifndef PRIMITIVES_FAMILIES_SELECT_TEMPLATE_API_CUH_
#define PRIMITIVES_FAMILIES_SELECT_TEMPLATE_API_CUH_

#include "primitives/families/select/kernel.cuh"
#include "primitives/operators/template/lists.cuh"

namespace gpuprims::internal {

// Returns a worker's flags. The first overload that compiles is taken, as in arguments.cuh. A
// predicate that takes the index may read arrays of its own there.
template <class Predicate, class T>
__device__ auto flags_by(const Predicate &passes, const flagged_tile &tile, const T *items, int,
                         int) -> decltype(static_cast<bool>(passes(*items, size_t{})), uint64_t{}) {
  return tile.flags_where_across_lanes(
      [&](int i) { return static_cast<bool>(passes(items[i], size_t{tile.range.begin + i})); });
}

template <class Predicate, class T>
__device__ auto flags_by(const Predicate &passes, const flagged_tile &tile, const T *items, int,
                         long) -> decltype(static_cast<bool>(passes(*items)), uint64_t{}) {
  return tile.flags_where(
      [&](int i) { return i < tile.end && static_cast<bool>(passes(items[i])); });
}

template <class Predicate, class T>
__device__ uint64_t flags_by(const Predicate &, const flagged_tile &, const T *, long, long) {
  static_assert(never<Predicate>,
                "the predicate must be a const functor of an item, or of an item and its index");
  return 0;
}

template <class T, class Predicate, class Functors>
struct predicate_test {
  static_assert(!is_same<decltype(Functors::in), in_arguments> || std::is_trivially_copyable_v<T>,
                "items move as bytes");
  static_assert(sizeof(T) <= GP_SELECT_MOST_ITEM_BYTES && alignof(T) <= GP_CACHE_LINE_BYTES,
                "an item has up to 256 bytes, and an alignment of up to 128");
  // On the host a __device__ lambda seems to take any arguments, and so gets the usual tiles.
  static constexpr bool takes_index = std::is_invocable_v<const Predicate &, const T &, size_t> &&
                                      !std::is_invocable_v<const Predicate &, T, size_t, size_t>;
  using item = T;
  Predicate predicate;
  Functors ends;
  gp_carry carry;

  static constexpr gp_sizes sizes() { return {}; }

  __device__ const Functors &functors() const { return ends; }
  __device__ const predicate_test &ready(const gp_select_args &) const { return *this; }

  __device__ uint64_t operator()(const flagged_tile &tile, const T *items) const {
    return flags_by(predicate, tile, items, 0, 0);
  }
};

// The arguments have been through input_of() and output_for().
template <class Scheme, class T, class Index, class In, class Out, class Rest, class Indices,
          class Predicate>
gpu_status launch_selection(const In &in, const Out &out, const Rest &out_rest,
                            const Indices &out_indices, Index *out_count, size_t n,
                            const Predicate &passes, const call_settings &settings) {
  if constexpr (has_refused<Out, Rest, Indices>) {
    return GPU_ERROR_INVALID_ARGUMENT;
  } else {
    using functors =
        selection_functors<decltype(load_unless_array(in)), decltype(store_unless_array<T>(out)),
                           decltype(store_unless_array<T>(out_rest)),
                           decltype(store_unless_array<Index>(out_indices))>;
    using test = predicate_test<T, Predicate, functors>;
    const functors ends = {load_unless_array(in), store_unless_array<T>(out),
                           store_unless_array<T>(out_rest), store_unless_array<Index>(out_indices)};
    const gp_select_arrays arrays = {array_or_null<const T>(in),
                                     array_or_null<T>(out),
                                     array_or_null<T>(out_rest),
                                     array_or_null<Index>(out_indices),
                                     out_count,
                                     !std::is_pointer_v<In>,
                                     !is_same<Rest, T *>,
                                     test::takes_index};
    return submit<select_kernels, Scheme>(test{passes, ends, {}}, with_index_type<Index>(settings),
                                          gpu_internal_select, arrays, n);
  }
}

template <class Scheme, class In, class Out, class Rest, class Indices, class Count,
          class Predicate>
gpu_status submit_selection(const In &in, const Out &out, const Rest &out_rest,
                            const Indices &out_indices, const Count &out_count, size_t n,
                            const Predicate &passes, const call_settings &settings) {
  using T = typename item_of<decltype(input_of(in))>::type;
  using Index = typename index_of<Count>::type;
  if constexpr (has_refused<T, Index>) {
    return GPU_ERROR_INVALID_ARGUMENT;
  } else {
    return launch_selection<Scheme, T>(input_of(in), output_for<T>(out), output_for<T>(out_rest),
                                       output_for<Index>(out_indices), output_for<Index>(out_count),
                                       n, passes, settings);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SELECT_TEMPLATE_API_CUH_
