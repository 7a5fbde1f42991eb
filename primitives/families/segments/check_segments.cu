// gpu_check_segments(), as a reduction to the lowest index of a bad offset.
#include "primitives/families/reduce/kernel.cuh"
#include "primitives/operators/built_in/catalog.cuh"

namespace gpuprims::internal {

using lowest_index = extremum<uint64_t, true>;  // whose identity is written as -1

// `limit` is the highest sound offset.
template <class T>
struct bad_offsets : gp_source, source_defaults {
  static constexpr bool is_rare = true;
  using item = T;

  __device__ const T *array() const { return static_cast<const T *>(in); }

  __device__ T before(place at) const { return at.offset > 0 ? array()[at.offset - 1] : 0; }

  __device__ uint64_t index_if_bad(T previous, T offset, uint64_t index) const {
    const bool is_bad = offset < previous || static_cast<uint64_t>(offset) > limit;
    return is_bad ? index : lowest_index::identity();
  }

  __device__ uint64_t map(T offset, place at) const {
    return index_if_bad(before(at), offset, at.index);
  }

  // Only a pack's first offset needs another load.
  template <class Op>
  static __device__ uint64_t fold_pack(const Op &op, uint64_t total, const pack<T> &offsets,
                                       place first) {
    T previous = op.source.before(first);
    GP_UNROLL
    for (int i = 0; i < offsets.count; previous = offsets.item[i++])
      total = op.combine(total, op.source.index_if_bad(previous, offsets.item[i], first.index + i));
    return total;
  }
};

template <class T>
using first_bad_offset =
    operator_of<bad_offsets<T>, lowest_index, number_sink<uint64_t, lowest_index>>;

}  // namespace gpuprims::internal

using namespace gpuprims::internal;

extern "C" gp_kernels gp_check_segments_kernels(gp_operation operation) {
  return entries<GP_ENTRIES_CHECK_SEGMENTS>::with_type(operation.in_type, [](auto entry) {
    return built_in_kernels<reduce_kernels, first_bad_offset<typename decltype(entry)::item>>();
  });
}
