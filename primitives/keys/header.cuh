// Calls by key for gpuprims.cuh.
#ifndef PRIMITIVES_KEYS_HEADER_CUH_
#define PRIMITIVES_KEYS_HEADER_CUH_

#include "primitives/header/launch.cuh"
#include "primitives/header/operators.cuh"
#include "primitives/keys/kernel.cuh"

namespace gpuprims::internal {

template <class Key>
gp_format format_of_key() {
  if constexpr (is_one_of<Key, __half, __nv_bfloat16>) {
    return gp_format_of(is_same<Key, __half> ? GPU_F16 : GPU_BF16);
  } else if constexpr (is_one_of<Key, float, double>) {
    return gp_format_of(is_same<Key, float> ? GPU_F32 : GPU_F64);
  } else {
    static_assert((std::is_integral_v<Key> || std::is_enum_v<Key>) && sizeof(Key) <= 8,
                  "a key is an integer of up to 64 bits, an enum or a float");
    return {0, sizeof(Key), false};
  }
}

template <class Key>
gp_further_array keys_array(const Key *keys, size_t n, gp_key_args &args) {
  return {GP_IS_KEYS, "keys", user_launch::array_of(keys, n), static_cast<void *>(&args.keys)};
}

template <class Scheme, class Key, class Op>
gpu_status run_reduce_by_key(const Key *keys, Key *out_keys, int64_t *out_count, Op op, size_t n,
                             const call_settings &settings) {
  user_call call(GPU_REDUCE, n, nullptr, settings);
  gp_key_args args = gp_lay_out_reduce_by_key(call.device(), Op::sizes(), format_of_key<Key>(), n,
                                              &settings.options, &call.launch);
  call.use_tiled_kernel<Scheme>(keyed_kernel<Scheme, Op, false>);
  const gp_further_array further[] = {
      keys_array(keys, n, args),
      {GP_IS_LIST, "out_keys", call.array_of(out_keys, 0), static_cast<void *>(&args.out_keys)},
      call.count_array(out_count, args.out_count)};
  call.use_further_arrays(further);
  return call.queue<Scheme>(args, args.marked.tiles.grid, op, gp_min(n, 1));
}

template <class Scheme, class Key, class Op>
gpu_status run_scan_by_key(gpu_primitive primitive, const Key *keys, Op op, size_t n,
                           const call_settings &settings) {
  user_call call(primitive, n, nullptr, settings);
  gp_key_args args = gp_lay_out_scan_by_key(call.device(), Op::sizes(), format_of_key<Key>(),
                                            &call.shape, &settings.options, &call.launch);
  call.use_tiled_kernel<Scheme>(keyed_kernel<Scheme, Op, true>);
  const gp_further_array further[] = {keys_array(keys, n, args)};
  call.use_further_arrays(further);
  return call.queue<Scheme>(args, args.marked.tiles.grid, op, n);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_KEYS_HEADER_CUH_
