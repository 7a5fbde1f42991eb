// A predicate of gpuprims.cuh as a selection's Test.
#ifndef PRIMITIVES_FAMILIES_SELECT_TEMPLATE_API_CUH_
#define PRIMITIVES_FAMILIES_SELECT_TEMPLATE_API_CUH_

#include "primitives/families/select/kernel.cuh"
#include "primitives/operators/template/call.cuh"

namespace gpuprims::internal {

// The first overload is preferred where it compiles. std::is_invocable will not do, as it may ask
// on the host's behalf.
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
  static_assert(sizeof(T) <= GP_SELECT_MOST_ITEM_BYTES && alignof(T) <= GP_CACHE_LINE_BYTES,
                "an item has up to 256 bytes, and an alignment of up to 128");
  using item = T;
  Predicate predicate;
  gp_carry carry;

  static constexpr gp_sizes sizes() { return {}; }

  __device__ const predicate_test &ready(const gp_select_args &) const { return *this; }

  __device__ uint64_t operator()(const flagged_tile &tile, const T *items) const {
    return tile.flags_where([&](int i) {
      return i < tile.end && passes(predicate, items[i], size_t{tile.range.begin + i});
    });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_SELECT_TEMPLATE_API_CUH_
