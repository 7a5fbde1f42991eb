// gpu_check_segments(), as a reduction to the lowest index of a bad offset.
#include "primitives/families/reduce/kernel.cuh"
#include "primitives/operators/built_in/catalog.cuh"

namespace gpuprims::internal {

using lowest_index = extremum<uint64_t, true>;  // whose identity is written as -1

// `limit` is the highest sound offset, and `second` is the address of the last offset.
template <class T>
struct bad_offsets : gp_source, source_defaults {
  static constexpr bool is_rare = true;
  using item = T;

  __device__ const T *array() const { return static_cast<const T *>(in); }

  // An offset is compared with its successor, which the backward stream has already read.
  __device__ uint64_t map(T offset, place at) const {
    const T *own = array() + at.offset;
    const T next = own == second ? offset : own[1];
    if (static_cast<uint64_t>(offset) > limit) return at.index;
    return next < offset ? at.index + 1 : lowest_index::identity();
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
