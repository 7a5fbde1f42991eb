// Reduces the rows of two inputs, one row in each block, as a flat call's stream does. No tile is
// staged, so an input that is broadcast over the rows takes no room, and stays in the L1.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_PAIRED_ROWS_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_PAIRED_ROWS_CUH_

#include "primitives/device/block.cuh"
#include "primitives/families/axes/kernel/tour.cuh"

namespace gpuprims::internal {

// Streams like two_arrays, where the follower has one item for the whole row.
template <class T>
struct array_and_item : one_array<T> {
  T second;

  __device__ array_and_item operator+(uint64_t items) const {
    return {{this->first + items}, second};
  }
  __device__ pair_of<T> operator*() const { return {*this->first, second}; }

  template <bool is_aligned>
  struct load : one_array<T>::template load<is_aligned> {
    __device__ pack_of_pairs<T> finish_at(array_and_item at, bool is_at_an_end) const {
      return zipped(this->finish(at.first, is_at_an_end), pack_of_copies(at.second));
    }
  };
};

// Rows of a ragged length mostly start within a vector, so they are read item by item.
template <class Op, class T>
__device__ typename Op::value fold_ragged_row(const Op &op, two_arrays<T> row, int length) {
  constexpr int batch = sizeof(T) < 8 ? 16 : 8;
  auto total = op.identity();
  GP_NO_UNROLL
  for (int first = warp_index() * kWarpSize * batch; first < length; first += blockDim.x * batch) {
    const two_arrays<T> own = row + (first + lane_index());
    const int left = length - first - lane_index();
    pair_of<T> pairs[batch] = {};
    GP_UNROLL
    for (int i = 0; i < batch; ++i) {
      if (i * int{kWarpSize} < left) pairs[i] = *(own + i * kWarpSize);
    }
    end_batch_of_loads();
    // A missing pair is two zeros, which add nothing.
    GP_UNROLL
    for (const pair_of<T> &pair : pairs) total = op.source.fold_item(op, total, pair, place{});
  }
  return total;
}

// A misaligned pack takes two loads, so fewer packs are in flight. That changes no thread's order.
template <class Op, class T>
__device__ typename Op::value fold_paired_row(const Op &op, two_arrays<T> row, uint32_t length) {
  if (length % row.width != 0) return fold_ragged_row(op, row, static_cast<int>(length));
  if (!usually(row.is_aligned())) return fold_stream<false>(op, row, length, 0, 1);
  return fold_stream<true>(op, two_arrays<T, GP_STREAM_LOADS>{row.first, row.second}, length, 0, 1);
}

// With one array to load, a row of any length does best in packs.
template <class Op, class T>
__device__ typename Op::value fold_paired_row(const Op &op, array_and_item<T> row,
                                              uint32_t length) {
  if (!usually(row.is_aligned())) return fold_stream<false>(op, row, length, 0, 1);
  return fold_stream<true>(op, row, length, 0, 1);
}

template <class Op>
__global__ void __launch_bounds__(GP_PAIRED_ROWS_MOST_THREADS, GP_PAIRED_ROWS_BLOCKS_PER_SM)
    paired_rows_kernel(const gp_paired_rows_args args, const Op op) {
  using item = typename Op::item;
  follow_previous_kernel();
  gp_offsets at = args.origin;
  // The last rows go first; see stream_part().
  uint32_t number = gridDim.x - 1 - blockIdx.x;
  GP_NO_UNROLL
  for (unsigned d = 0; number > 0; ++d)
    advance(at, args.kept[d].stride, take_digit(number, args.kept[d].extent));
  const two_arrays<item> row = {
      op.source.input(args.second_leads).array() + at.in,
      op.source.input(!args.second_leads).array() + static_cast<int64_t>(at.index)};
  const auto share = fold_quickly(op, [&](const Op &known) {
    if (args.follower_step != 0) return fold_paired_row(known, row, args.length);
    return fold_paired_row(known, array_and_item<item>{{row.first}, *row.second}, args.length);
  });
  const auto total = block_reduce(op, share);
  if (threadIdx.x != 0) return;
  const auto first = args.has_init_each ? op.own_init(at.out) : op.start().first_operand;
  op.sink.store(at.out, op.seeded(first, total), 0);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_PAIRED_ROWS_CUH_
