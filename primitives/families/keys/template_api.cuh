// Calls by key for gpuprims.cuh.
#ifndef PRIMITIVES_FAMILIES_KEYS_TEMPLATE_API_CUH_
#define PRIMITIVES_FAMILIES_KEYS_TEMPLATE_API_CUH_

#include "primitives/families/keys/kernel.cuh"
#include "primitives/operators/template/call.cuh"
#include "primitives/operators/template/operators.cuh"

namespace gpuprims::internal {

// Integers are equal if their bits are, so any of them passes as the unsigned type of its size.
template <class Key>
constexpr gpu_type type_of_key() {
  if constexpr (is_one_of<Key, __half, __nv_bfloat16>) {
    return is_same<Key, __half> ? GPU_F16 : GPU_BF16;
  } else if constexpr (is_one_of<Key, float, double>) {
    return is_same<Key, float> ? GPU_F32 : GPU_F64;
  } else {
    static_assert((std::is_integral_v<Key> || std::is_enum_v<Key>) && sizeof(Key) <= 8,
                  "a key is an integer of up to 64 bits, an enum or a float");
    return sizeof(Key) == 1   ? GPU_U8
           : sizeof(Key) == 2 ? GPU_U16
           : sizeof(Key) == 4 ? GPU_U32
                              : GPU_U64;
  }
}

template <class Scheme, gpu_primitive primitive, class Key, class Op>
gpu_status submit_by_key(const Op &op, size_t n, const Key *keys, void *out_keys,
                         int64_t *out_count, const call_settings &settings) {
  return submit<keyed_kernels<primitive != GPU_REDUCE>, Scheme>(
      op, settings, gpu_internal_by_key, primitive, n,
      {keys, type_of_key<Key>(), out_keys, out_count});
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_KEYS_TEMPLATE_API_CUH_
