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

  __device__ uint64_t map(T offset, place at) const {
    const T before = at.offset > 0 ? array()[at.offset - 1] : 0;
    const bool is_bad = offset < before || static_cast<uint64_t>(offset) > limit;
    return is_bad ? at.index : lowest_index::identity();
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
