// Reduces the commonest rows, those of gp_takes_dense_rows_kernel(), to the same bits as
// axes_kernel. This kernel has small blocks, little code and few arguments, because fetching code
// and arguments is most of a short call.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_DENSE_ROWS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_DENSE_ROWS_CUH_

#include "primitives/families/axes/kernel/line_threads.cuh"
#include "primitives/families/axes/kernel/load.cuh"
#include "primitives/families/axes/kernel/slice.cuh"

namespace gpuprims::internal {

template <class Op>
__global__ void __launch_bounds__(GP_AXES_THREADS)
    dense_rows_kernel(const gp_dense_rows_args args, const Op op) {
  using item = typename Op::item;
  constexpr int width = pack<item>::count;
  follow_previous_kernel();
  // The last rows go first; see stream_part().
  const uint64_t first_row = uint64_t{gridDim.x - 1 - blockIdx.x} * args.rows_per_block;
  const auto rows =
      static_cast<uint32_t>(smaller<uint64_t>(args.rows - first_row, args.rows_per_block));
  const auto *in = reinterpret_cast<const uint4 *>(op.source.array()) + first_row * args.length;
  auto *staged = reinterpret_cast<uint4 *>(dynamic_shared());
  GP_NO_UNROLL
  for (uint32_t i = threadIdx.x; i < rows * args.length; i += blockDim.x)
    start_copy(staged + i, in + i);
  await_tile();

  const line_threads threads = {0, args.member_bits};
  const auto begin = static_cast<int>(threads.member() * args.slice);
  const int count = smaller<int>(static_cast<int>(args.length) - begin, args.slice);
  GP_NO_UNROLL
  for (uint32_t done = 0; done < rows; done += blockDim.x >> args.member_bits) {
    const uint32_t row = done + threads.plane();
    const staged_slice<staged_items<item>> slice = {
        {reinterpret_cast<item *>(staged + row * args.length + begin), 1},
        row < rows ? count * width : 0,
        true};
    const auto total = threads.reduce(op, slice.fold(op, [&](int item_number) -> place {
      const uint32_t index = begin * width + item_number;
      return {(first_row + row) * args.length * width + index, index};
    }));
    if (row < rows && threads.member() == 0) op.sink.store(first_row + row, total, 0);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_DENSE_ROWS_CUH_
