// gpu_check_segments(), as a reduction to the lowest index of a bad offset.
#include "primitives/kernels/families.cuh"

using namespace gpuprims::internal;

namespace gpuprims::internal {

template <class T>
struct first_bad_offset_op : operator_defaults {
  using input = T;
  using value = uint64_t;
  using output = int64_t;

  gp_operands operands;

  __device__ value identity() const { return ~value{0}; }  // written as -1
  __device__ value combine(value a, value b) const { return smaller(a, b); }
  __device__ seed<value> start() const { return {identity(), identity()}; }

  __device__ value load(T offset, uint64_t index) const {
    const T before = index > 0 ? static_cast<const T *>(operands.offsets)[index - 1] : 0;
    const bool is_bad = offset < before || static_cast<uint64_t>(offset) > operands.offset_limit;
    return is_bad ? index : identity();
  }
};

}  // namespace gpuprims::internal

gp_kernels gp_check_offsets_kernels(const gp_operation *operation) {
  return operation->in_type == GPU_I32 ? reduce_family()(first_bad_offset_op<int32_t>{})
                                       : reduce_family()(first_bad_offset_op<int64_t>{});
}
