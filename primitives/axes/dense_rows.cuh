// Reduces the commonest rows, those of gp_has_dense_rows(), to the same bits as axes_kernel. It
// has small blocks, and little code and few arguments, whose fetching is most of a short call.
#ifndef PRIMITIVES_AXES_DENSE_ROWS_CUH_
#define PRIMITIVES_AXES_DENSE_ROWS_CUH_

#include "primitives/axes/run.cuh"
#include "primitives/axes/team.cuh"
#include "primitives/axes/transfer.cuh"

namespace gpuprims::internal {

template <class Op>
__global__ void __launch_bounds__(GP_AXES_THREADS)
    dense_rows_kernel(const gp_dense_rows_args args, const Op op) {
  using item = typename Op::item;
  constexpr int width = pack<item>::count;
  follow_previous_kernel();
  const uint64_t first_row = uint64_t{blockIdx.x} * args.rows_per_block;
  const auto rows =
      static_cast<uint32_t>(smaller<uint64_t>(args.rows - first_row, args.rows_per_block));
  const auto *in = reinterpret_cast<const uint4 *>(op.source.array()) + first_row * args.length;
  auto *staged = reinterpret_cast<uint4 *>(dynamic_shared());
  GP_NO_UNROLL
  for (uint32_t i = threadIdx.x; i < rows * args.length; i += blockDim.x)
    start_copy(staged + i, in + i);
  await_tile();

  const team lanes = {0, args.lane_bits};
  const auto begin = static_cast<int>(lanes.lane() * args.run);
  const int count = smaller<int>(static_cast<int>(args.length) - begin, args.run);
  GP_NO_UNROLL
  for (uint32_t done = 0; done < rows; done += blockDim.x >> args.lane_bits) {
    const uint32_t row = done + lanes.slab();
    const staged_run<item, false> run = {
        reinterpret_cast<item *>(staged + row * args.length + begin),
        row < rows ? count * width : 0, 1, true};
    const auto total = lanes.reduce(op, run.fold(op, [&](int position) -> place {
      const uint32_t index = begin * width + position;
      return {(first_row + row) * args.length * width + index, index};
    }));
    if (row < rows && lanes.lane() == 0) op.sink.store(first_row + row, total, 0);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_DENSE_ROWS_CUH_
