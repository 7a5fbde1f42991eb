// gpu_check_segments(), as a reduction to the lowest index of a bad offset.
#include "primitives/families/reduce/kernel.cuh"
#include "primitives/operators/built_in/catalog.cuh"

namespace gpuprims::internal {

// The identity is written as -1.
struct lowest_index : extremum<uint64_t, true> {
  // A warp that takes its offsets in order finds each one's predecessor in the L1.
  static constexpr bool commutes = false;
};

// `limit` is the highest sound offset.
template <class T>
struct bad_offsets : gp_source, source_defaults {
  static constexpr bool is_rare = true;
  using item = T;

  __device__ const T *array() const { return static_cast<const T *>(in); }

  // Only the result is a 64-bit index, as making one for each offset takes longer than reading it.
  template <int count>
  __device__ uint64_t first_bad_of(const T (&offsets)[count], place first) const {
    using Bits = either<sizeof(T) == 4, uint32_t, uint64_t>;
    // As Bits, a negative offset is above the highest too.
    const auto highest = static_cast<Bits>(smaller<uint64_t>(limit, ~Bits{0} / 2));
    const T before = first.offset > 0 ? array()[first.offset - 1] : 0;
    int bad = -1;
    GP_UNROLL
    for (int i = count - 1; i >= 0; --i) {
      const T previous = i > 0 ? offsets[i - 1] : before;
      if (offsets[i] < previous || static_cast<Bits>(offsets[i]) > highest) bad = i;
    }
    return bad < 0 ? lowest_index::identity() : first.index + bad;
  }

  __device__ uint64_t map(T offset, place at) const { return first_bad_of({offset}, at); }

  template <class Op>
  static __device__ uint64_t fold_pack(const Op &op, uint64_t total, const pack<T> &offsets,
                                       place first) {
    return op.combine(total, op.source.first_bad_of(offsets.item, first));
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
