// GPU_EXACT. Blocks add their exact totals into one in scratch, as integers, so no order matters.
// The warp that the scheme picks rounds it, or adds it to the caller's gpu_exact_sum.
#include "primitives/kernels/catalog.cuh"
#include "primitives/kernels/exact_gather.cuh"

namespace gpuprims::internal {

__device__ inline uint64_t *grid_total(const gp_args &args) {
  return reinterpret_cast<uint64_t *>(args.scratch + 1);
}

// By one warp. Passing each digit's overflow up on the way keeps the grid's digits far from theirs.
__device__ inline void add_to_grid(const gp_args &args, const exact_total &total) {
  for (unsigned i = lane_index(); i < exact_total::kWords; i += kWarpSize) {
    int64_t amount =
        i < exact_total::kDigits - 1 ? static_cast<uint32_t>(total.word[i]) : total.word[i];
    if (i > 0 && i < exact_total::kDigits) amount += total.word[i - 1] >> 32;
    // Ordered before the finishing warp's loads by the scheme.
    if (amount != 0)
      atomicAdd(reinterpret_cast<unsigned long long *>(grid_total(args) + i),
                static_cast<unsigned long long>(amount));
  }
}

__device__ inline void add_init(const gp_operands &operands, exact_total &total) {
  const float_format format(operands.out_type);
  uint64_t bits = operands.init_bits;
  if (operands.init) {
    bits = format.width == 64   ? *static_cast<const uint64_t *>(operands.init)
           : format.width == 32 ? *static_cast<const uint32_t *>(operands.init)
                                : *static_cast<const uint16_t *>(operands.init);
  }
  total.add_float(bits, format);
  total.note(exact_total::kItems);
  if (bits != format.sign()) total.note(exact_total::kNotMinusZero);
}

// By one warp. `total` holds the block's own if there is no scratch, and is overwritten otherwise.
__device__ inline void finish_exact(const gp_args &args, const gp_operands &operands,
                                    exact_total &total) {
  constexpr unsigned rounds = (exact_total::kWords + kWarpSize - 1) / kWarpSize;
  auto *state = static_cast<int64_t *>(args.out);
  int64_t words[rounds];
  GP_UNROLL
  for (unsigned r = 0; r < rounds; ++r) {
    const unsigned i = smaller<unsigned>(r * kWarpSize + lane_index(), exact_total::kWords - 1);
    words[r] =
        args.scratch ? static_cast<int64_t>(load_relaxed(grid_total(args) + i)) : total.word[i];
  }
  __syncwarp();
  GP_UNROLL
  for (unsigned r = 0; r < rounds; ++r) {
    const unsigned i = r * kWarpSize + lane_index();
    if (i >= exact_total::kWords) break;
    if (args.scratch) grid_total(args)[i] = 0;
    for (unsigned k = 0; k < operands.partial_count; ++k)
      words[r] += static_cast<const gpu_exact_sum *>(operands.partials)[k].words[i];
    total.word[i] = words[r] + (operands.writes_partial ? state[i] : 0);
  }
  __syncwarp();
  if (lane_index() == 0 && operands.has_init) add_init(operands, total);
  if (lane_index() == 0 && operands.writes_partial) total.carry(0, exact_total::kDigits - 1);
  __syncwarp();

  if (operands.writes_partial) {
    for (unsigned i = lane_index(); i < exact_total::kWords; i += kWarpSize)
      state[i] = i < exact_total::kDigits ? total.word[i] : total.word[i] != 0;
    return;
  }

  // Rounding is serial, so narrow it to the digits in use.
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
  const float_format format(operands.out_type);
  const uint64_t bits = total.round(format, smaller(first, last), last);
  if (format.width == 64) *static_cast<uint64_t *>(args.out) = bits;
  if (format.width == 32) *static_cast<uint32_t *>(args.out) = bits;
  if (format.width == 16) *static_cast<uint16_t *>(args.out) = bits;
}

template <class Scheme, class T>
__global__ void __launch_bounds__(GP_EXACT_THREADS, GP_EXACT_BLOCKS_PER_SM)
    exact_sum_kernel(const gp_args args, const gp_operands operands) {
  follow_previous_kernel();
  exact_total &total = block_shared<exact_total>();
  completion block = completion_of(args);
  if (args.scratch) {
    if (threadIdx.x < exact_total::kWords && blockIdx.x == 0)
      prefetch_line(grid_total(args) + threadIdx.x);
    Scheme::begin(block);
  }

  for (unsigned part = blockIdx.x; part < args.parts; part += gridDim.x) {
    if (part != blockIdx.x) __syncthreads();
    if (threadIdx.x < exact_total::kWords) total.word[threadIdx.x] = 0;
    __syncthreads();

    std::conditional_t<sizeof(T) == 8, expansion, exponent_bins> gather;
    bool has_items = false;
    const auto add = [&](T item, uint64_t) {
      const auto value = static_cast<accumulator<T>>(item);
      const bool skips = operands.skip_nan && is_nan(value);
      gather.add(skips ? -accumulator<T>{0} : value, total);
      has_items |= !skips;
    };
    stream_part<GP_EXACT_THREADS>(
        static_cast<const T *>(args.in), args.n, part, args.parts,
        [&](const pack<T> &items, uint64_t) {
          GP_UNROLL
          for (const T item : items.item) add(item, 0);
        },
        add);
    const bool not_minus_zero = gather.flush(total);
    if (__ballot_sync(kAllLanes, has_items) && lane_index() == 0) total.note(exact_total::kItems);
    if (__ballot_sync(kAllLanes, not_minus_zero) && lane_index() == 0)
      total.note(exact_total::kNotMinusZero);
    __syncthreads();
    if (args.scratch && warp_index() == 0) add_to_grid(args, total);
  }

  if (args.scratch ? Scheme::finishes(block) : warp_index() == 0)
    finish_exact(args, operands, total);
}

template <class = void>
__global__ void second_launch_exact_kernel(const gp_args args, const gp_operands operands) {
  follow_previous_kernel();
  finish_exact(args, operands, block_shared<exact_total>());
}

}  // namespace gpuprims::internal

gp_kernels gp_exact_kernels(const gp_operation *operation) {
  using namespace gpuprims::internal;
  return with_type(operation->in_type, [](auto item) {
    using T = decltype(item);
    gp_kernels kernels = {nullptr, nullptr, {sizeof(T), 0, 0, false}};
    if constexpr (is_float<T>) kernels.kernel = kernel_address(exact_sum_kernel<built_schemes, T>);
    if constexpr (built_schemes::needs_second_launch)
      kernels.second_kernel = kernel_address(second_launch_exact_kernel<>);
    return kernels;
  });
}
