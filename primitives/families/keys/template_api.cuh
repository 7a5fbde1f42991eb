// Calls by key for gpuprims.cuh.
#ifndef PRIMITIVES_FAMILIES_KEYS_TEMPLATE_API_CUH_
#define PRIMITIVES_FAMILIES_KEYS_TEMPLATE_API_CUH_

#include "primitives/families/keys/kernel.cuh"
#include "primitives/operators/template/lists.cuh"

namespace gpuprims::internal {

template <class Key>
constexpr bool is_number_key =
    (is_real<Key> || std::is_integral_v<Key> || std::is_enum_v<Key>) && sizeof(Key) <= 8;

// Integers are equal if their bits are, so any of them passes as the unsigned type of its size.
template <class Key>
constexpr gpu_type type_of_key() {
  if (is_one_of<Key, __half, __nv_bfloat16>) return is_same<Key, __half> ? GPU_F16 : GPU_BF16;
  if (is_one_of<Key, float, double>) return is_same<Key, float> ? GPU_F32 : GPU_F64;
  return sizeof(Key) == 1   ? GPU_U8
         : sizeof(Key) == 2 ? GPU_U16
         : sizeof(Key) == 4 ? GPU_U32
                            : GPU_U64;
}

// The first overload is preferred where it compiles, as in arguments.cuh.
template <class Key>
__device__ auto compare_keys(const Key &a, const Key &b, int)
    -> decltype(static_cast<bool>(a == b)) {
  return static_cast<bool>(a == b);
}

template <class Key>
__device__ bool compare_keys(const Key &, const Key &, long) {
  static_assert(never<Key>, "keys must compare with ==");
  return false;
}

// Any keys but number_keys.
template <class Key, class Load, class Store>
struct own_keys {
  static_assert(!is_same<Load, in_arguments> || std::is_trivially_copyable_v<Key>,
                "keys move as bytes");
  static_assert(sizeof(Key) <= GP_MAX_STATE_BYTES && alignof(Key) <= 32,
                "a key has up to 64 bytes, and an alignment of up to 32");
  using key = Key;
  Load load;
  Store store;

  static __device__ bool are_equal(const Key &a, const Key &b) { return compare_keys(a, b, 0); }
};

// Such keys reach the kernel beside the operator's source.
template <class Source, class Keys>
struct keyed_source : Source {
  Keys keys;
};

template <class Source, class Keys>
__device__ Keys keys_with(const keyed_source<Source, Keys> &source) {
  return source.keys;
}

template <class Source, class Monoid, class Sink, class Keys>
operator_of<keyed_source<Source, Keys>, Monoid, Sink> with_keys(
    const operator_of<Source, Monoid, Sink> &op, const Keys &keys) {
  return {op, {op.source, keys}, op.sink, {}, {}};
}

// The arguments have been through input_of() and output_for().
template <class Scheme, gpu_primitive primitive, class Key, class Op, class Keys, class OutKeys>
gpu_status launch_by_key(const Op &op, size_t n, const Keys &keys, const OutKeys &out_keys,
                         void *out_count, const call_settings &settings) {
  using kernels = keyed_kernels<primitive != GPU_REDUCE>;
  gp_keys given = {array_or_null<const Key>(keys), type_of_key<Key>(),           {},
                   !std::is_pointer_v<Keys>,       array_or_null<Key>(out_keys), out_count};
  if constexpr (has_refused<Op, OutKeys>) {
    return GPU_ERROR_INVALID_ARGUMENT;
  } else if constexpr (is_number_key<Key> && std::is_pointer_v<Keys> && is_same<OutKeys, Key *>) {
    return submit<kernels, Scheme>(op, settings, gpu_internal_by_key, primitive, n, given);
  } else {
    given.own_key = extent_of<Key>();
    const own_keys<Key, decltype(load_unless_array(keys)),
                   decltype(store_unless_array<Key>(out_keys))>
        own = {load_unless_array(keys), store_unless_array<Key>(out_keys)};
    return submit<kernels, Scheme>(with_keys(op, own), settings, gpu_internal_by_key, primitive, n,
                                   given);
  }
}

template <class Scheme, gpu_primitive primitive, class Op, class Keys, class OutKeys, class Count>
gpu_status submit_by_key(const Op &op, size_t n, const Keys &keys, const OutKeys &out_keys,
                         const Count &out_count, const call_settings &settings) {
  using Key = typename item_of<decltype(input_of(keys))>::type;
  using Index = typename index_of<Count>::type;
  if constexpr (has_refused<Key, Index>) {
    return GPU_ERROR_INVALID_ARGUMENT;
  } else {
    return launch_by_key<Scheme, primitive, Key>(
        op, n, input_of(keys), output_for<Key>(out_keys), output_for<Index>(out_count),
        primitive == GPU_REDUCE ? with_index_type<Index>(settings) : settings);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_KEYS_TEMPLATE_API_CUH_
