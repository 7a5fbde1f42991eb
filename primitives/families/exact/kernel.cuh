// GPU_EXACT. Blocks add their exact totals into one total in scratch, as integers, so no order
// matters. The warp that the scheme picks rounds that total, or adds it to the caller's
// gpu_exact_sum.
#ifndef PRIMITIVES_FAMILIES_EXACT_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_EXACT_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/device/length.cuh"
#include "primitives/device/stream.cuh"
#include "primitives/families/exact/gather.cuh"
#include "primitives/families/exact/grid_total.cuh"
#include "primitives/operators/built_in/operands.h"
#include "schemes/scheme.cuh"

namespace gpuprims::internal {

__device__ inline void add_init(const gp_operands &operands, float_format format,
                                exact_total &total) {
  const gp_carry &carry = operands.carry;
  uint64_t bits = operands.init_copy;
  if (carry.init) {
    bits = format.width == 64   ? *static_cast<const uint64_t *>(carry.init)
           : format.width == 32 ? *static_cast<const uint32_t *>(carry.init)
                                : *static_cast<const uint16_t *>(carry.init);
  }
  total.add_float(bits, format);
  total.note(exact_total::kItems);
  if (bits != format.sign()) total.note(exact_total::kNotMinusZero);
}

// One warp calls. `total` holds the block's own total if there is no scratch, and is overwritten
// otherwise.
__device__ inline void finish_exact(const gp_exact_args &args, const gp_operands &operands,
                                    exact_total &total) {
  const gp_carry &carry = operands.carry;
  const float_format format(args.out_type);
  auto *state = static_cast<int64_t *>(carry.partial_out);
  // In a second launch, every block has added already.
  if (args.grid.scratch) take_from_grid(args.grid, gridDim.x, total);
  if (state || carry.partial_count > 0) {
    int64_t others[kRounds];
    for_each_word([&](unsigned round, unsigned i) { others[round] = state ? state[i] : 0; });
    GP_NO_UNROLL
    for (unsigned k = 0; k < carry.partial_count; ++k) {
      const int64_t *words = partial_of<gpu_exact_sum>(carry, k).words;
      for_each_word([&](unsigned round, unsigned i) { others[round] += words[i]; });
    }
    for_each_word([&](unsigned round, unsigned i) { total.word[i] += others[round]; });
  }
  __syncwarp();
  if (lane_index() == 0 && carry.has_init) add_init(operands, format, total);
  if (lane_index() == 0 && state) total.carry(0, exact_total::kDigits - 1);
  __syncwarp();

  if (state) {
    for_each_word([&](unsigned, unsigned i) {
      state[i] = i < exact_total::kDigits ? total.word[i] : total.word[i] != 0;
    });
    return;
  }

  // Rounding is serial, so it looks only at the digits in use.
  int first = exact_total::kDigits;
  int last = 0;
  GP_UNROLL
  for (int base = 0; base < exact_total::kDigits; base += kWarpSize) {
    const unsigned i = base + lane_index();
    const uint32_t used = __ballot_sync(kAllLanes, i < exact_total::kDigits && total.word[i] != 0);
    if (used == 0) continue;
    first = smaller(first, base + __ffs(used) - 1);
    last = base + 63 - __clzll(used);
  }
  __syncwarp();
  if (lane_index() != 0) return;
  const uint64_t bits = total.round(format, smaller(first, last), last);
  if (format.width == 64) *static_cast<uint64_t *>(operands.sink.out) = bits;
  if (format.width == 32) *static_cast<uint32_t *>(operands.sink.out) = bits;
  if (format.width == 16) *static_cast<uint16_t *>(operands.sink.out) = bits;
}

template <class Scheme, class T>
__global__ void __launch_bounds__(GP_EXACT_THREADS, GP_EXACT_BLOCKS_PER_SM)
    exact_sum_kernel(const gp_exact_args args, const gp_operands operands) {
  follow_previous_kernel();
  exact_total &total = block_shared<exact_total>();
  completion progress = completion_of(args.grid);
  if (args.grid.scratch) {
    Scheme::begin(progress);
    if (threadIdx.x < exact_total::kWords && blockIdx.x == 0)
      prefetch_cache_line(grid_word(args.grid, threadIdx.x));
  }
  if (threadIdx.x < exact_total::kWords) total.word[threadIdx.x] = 0;
  __syncthreads();

  const uint64_t n =
      has_length(args.grid) ? read_length(args.grid, operands.carry, args.n) : args.n;
  const uint64_t chunks = n / (GP_EXACT_THREADS * GP_STREAM_LOADS * pack<T>::count) + 1;
  const unsigned parts_with_items = smaller<uint64_t>(args.grid.parts, chunks);
  for (unsigned part = blockIdx.x; part < parts_with_items; part += gridDim.x) {
    either<sizeof(T) == 8, expansion, exponent_bins> gather;
    bool has_items = false;
    const auto add = [&](T item) {
      has_items |= gather.add(static_cast<accumulator<T>>(item), operands.source.skip_nan, total);
    };
    const auto add_pack = [&](const pack<T> &items, uint64_t) {
      GP_UNROLL
      for (const T item : items.item) add(item);
    };
    const one_array<T> in = {static_cast<const T *>(operands.source.in)};
    const auto loose = in.is_aligned() ? stream_part<true>(in, n, part, args.grid.parts, add_pack)
                                       : stream_part<false>(in, n, part, args.grid.parts, add_pack);
    if (loose.exists) add(loose.item());
    const bool not_minus_zero = gather.flush(total);
    if (__ballot_sync(kAllLanes, has_items) && lane_index() == 0) total.note(exact_total::kItems);
    if (__ballot_sync(kAllLanes, not_minus_zero) && lane_index() == 0)
      total.note(exact_total::kNotMinusZero);
    __syncthreads();
  }

  if (args.grid.scratch && warp_index() == 0) add_to_grid(args.grid, total);
  if (args.grid.scratch ? Scheme::finishes(progress) : warp_index() == 0)
    finish_exact(args, operands, total);
}

// This kernel is the finishing job alone, as one warp. It serves as a second launch, and for a call
// that has no items.
template <class = void>
__global__ void exact_finish_kernel(const gp_exact_args args, const gp_operands operands) {
  follow_previous_kernel();
  exact_total &total = block_shared<exact_total>();
  for_each_word([&](unsigned, unsigned i) { total.word[i] = 0; });
  __syncwarp();
  finish_exact(args, operands, total);
}

template <class T>
struct exact_operands : gp_operands {
  using item = T;

  static constexpr gp_sizes sizes() {
    gp_sizes sizes = {};
    sizes.input = sizeof(T);
    return sizes;
  }
};

struct exact_finish_kernels : kernel_set {
  static constexpr bool are_tiled = false;

  template <class Scheme, class Op, gp_variant>
  static constexpr auto kernel_for() {
    return exact_finish_kernel<>;
  }
};

struct exact_kernels : exact_finish_kernels {
  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    if constexpr (variant == GP_FINISHING_VARIANT) {
      return exact_finish_kernel<>;
    } else {
      return exact_sum_kernel<Scheme, typename Op::item>;
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_EXACT_KERNEL_CUH_
