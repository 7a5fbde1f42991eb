// Selections for gpuprims.cuh.
#ifndef PRIMITIVES_SELECT_HEADER_CUH_
#define PRIMITIVES_SELECT_HEADER_CUH_

#include "primitives/header/launch.cuh"
#include "primitives/select/kernel.cuh"

namespace gpuprims::internal {

// The first is preferred where it compiles. std::is_invocable may ask on the host's behalf.
template <class Predicate, class T>
__device__ auto passes(const Predicate &predicate, const T &item, size_t index)
    -> decltype(static_cast<bool>(predicate(item, index))) {
  return static_cast<bool>(predicate(item, index));
}

template <class Predicate, class T, class... Unused>
__device__ bool passes(const Predicate &predicate, const T &item, Unused...) {
  return static_cast<bool>(predicate(item));
}

template <class T, class Predicate>
struct predicate_test {
  static_assert(std::is_trivially_copyable_v<T>, "items move as bytes");
  static_assert(sizeof(T) <= GP_SELECT_MOST_ITEM_BYTES && alignof(T) <= GP_LINE_BYTES,
                "an item has up to 256 bytes, and an alignment of up to 128");
  using item = T;
  Predicate predicate;
  gp_carry carry;

  __device__ const predicate_test &ready(const gp_select_args &) const { return *this; }

  __device__ uint64_t operator()(const marked_tile &tile, const T *items) const {
    return tile.marks_where([&](int i) {
      return i < tile.end && passes(predicate, items[i], size_t{tile.range.begin + i});
    });
  }
};

template <class Scheme, class T, class Predicate>
gpu_status run_select(const T *in, T *out, T *out_rest, int64_t *out_indices, int64_t *out_count,
                      size_t n, Predicate predicate, const call_settings &settings) {
  using Test = predicate_test<T, Predicate>;
  user_call call(GPU_REDUCE, n, nullptr, settings);
  gp_select_args args =
      gp_lay_out_select(call.device(), {sizeof(T), alignof(T), 0, out_rest != nullptr}, n,
                        &settings.options, &call.launch);
  Test test = {predicate, {}};
  call.use_tiled_kernel<Scheme>(select_kernel<Scheme, Test>);
  call.checks.in = call.array_of(in, n);
  call.checks.call.in_argument = static_cast<void *>(&args.in);
  call.checks.out = call.array_of(out, out && n > 0);
  call.checks.call.out_argument = static_cast<void *>(&args.out);
  call.checks.may_run_in_place = true;
  const gp_further_array further[] = {
      {GP_IS_LIST, "out_rest", call.array_of(out_rest, 0), static_cast<void *>(&args.out_rest)},
      {GP_IS_LIST, "out_indices", call.array_of(out_indices, 0),
       static_cast<void *>(&args.out_indices)},
      call.count_array(out_count, args.out_count)};
  call.use_further_arrays(further);
  return call.queue_listed<Scheme>(args, args.marked.tiles.grid, test);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_SELECT_HEADER_CUH_
