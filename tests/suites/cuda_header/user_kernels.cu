#include "tests/suites/cuda_header/user_kernels.h"

#include <gpuprims.cuh>

#include "schemes/cooperative.cuh"

namespace {

// The textbook form of last_block, with its two fences written out.
struct fenced_last_block : gpuprims::scheme {
  static __device__ bool finishes(gpuprims::completion &progress) {
    if (threadIdx.x >= 32) return false;
    __threadfence();  // this block's writes, before its count
    __syncwarp();
    const uint32_t last = gridDim.x - 1;
    const uint32_t earlier = threadIdx.x == 0 ? atomicInc(progress.counter, last) : 0;
    const bool is_last = __shfl_sync(0xffffffff, earlier, 0) == last;
    __syncwarp();
    __threadfence();  // the count, before reading the others' writes
    return is_last;
  }
};

// This scheme leaves its counter set, and answers true in every thread of the last block.
struct careless_last_block : gpuprims::scheme {
  static __device__ bool finishes(gpuprims::completion &progress) {
    bool &is_last = gpuprims::internal::block_shared<bool>();
    __threadfence();  // this block's writes, before its count
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicAdd(progress.counter, 1U) == gridDim.x - 1;
    __syncthreads();
    __threadfence();  // the count, before reading the others' writes
    return is_last;
  }
};

struct behind_a_barrier : gpuprims::scheme {
  static constexpr bool needs_resident_grid = true;
  static __device__ bool finishes(gpuprims::completion &progress) {
    return gpuprims::cooperative::finishes(progress);
  }
};

template <class Use>
gpu_status with_scheme(int index, Use use) {
#define USE_IF_CHOSEN(name, constant) \
  if (index-- == 0) return use(gpuprims::name{});
  GP_FOR_EACH_SCHEME(USE_IF_CHOSEN)
  return use(fenced_last_block{});
}

struct multiply {
  using value = matrix;
  __device__ matrix identity() const { return {1, 0, 0, 1}; }
  __device__ matrix combine(matrix x, matrix y) const {
    return {x.a * y.a + x.b * y.c, x.a * y.b + x.b * y.d, x.c * y.a + x.d * y.c,
            x.c * y.b + x.d * y.d};
  }
};

struct to_matrix {
  __device__ matrix operator()(uint8_t x) const { return {x, 1, 1, 0}; }
};

struct merge {
  using value = summary;
  static constexpr bool commutes = true;
  __device__ summary identity() const { return {0, UINT32_MAX, 0}; }
  __device__ summary combine(summary x, summary y) const {
    return {x.sum + y.sum, x.lowest < y.lowest ? x.lowest : y.lowest,
            x.highest > y.highest ? x.highest : y.highest};
  }
};

struct add {
  using value = float;
  static constexpr bool commutes = true;
  __device__ float identity() const { return 0; }
  __device__ float combine(float a, float b) const { return a + b; }
};

// The last item that is not zero. Like `multiply`, it does not say whether it commutes.
template <class T>
struct last_nonzero {
  using value = T;
  __device__ T identity() const { return 0; }
  __device__ T combine(T earlier, T later) const { return later ? later : earlier; }
};

struct last_summary {
  using value = summary;
  __device__ summary identity() const { return {}; }
  __device__ summary combine(summary earlier, summary later) const {
    return later.sum ? later : earlier;
  }
};

__global__ void product_kernel(gpuprims::persistent_grid grid, matrix *out) {
  const matrix all = grid.all_reduce(multiply{}, {blockIdx.x * blockDim.x + threadIdx.x, 1, 1, 0});
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = all;
}

struct scaled_by {
  uint32_t scale;
  __device__ summary operator()(uint32_t x) const { return {x * scale, x * scale, x * scale}; }
};

template <class Scheme>
__global__ void index_kernel(gpuprims::grid_reduction<Scheme, merge> reduction, scaled_by of) {
  reduction.finish(of(blockIdx.x * blockDim.x + threadIdx.x));
}

__global__ void rounds_kernel(gpuprims::persistent_grid grid, unsigned rounds, bool reduces,
                              uint32_t *slots, uint32_t *wrong) {
  const unsigned threads = gridDim.x * blockDim.x;
  unsigned errors = 0;
  for (unsigned round = 1; round <= rounds; ++round) {
    uint32_t *row = slots + size_t{gridDim.x} * (round % 2);
    if (threadIdx.x == blockDim.x - 1) {
      const unsigned delay = round * 7 % gridDim.x == blockIdx.x ? round % 4 : 0;
      for (unsigned i = 0; i < delay; ++i)
        errors += atomicAdd(wrong, 0U) == UINT32_MAX;  // a trip to L2
      row[blockIdx.x] = round;
    }
    if (reduces) {
      const summary all = grid.all_reduce(merge{}, {round, round + blockIdx.x, round + blockIdx.x});
      errors +=
          all.sum != round * threads || all.lowest != round || all.highest != round + gridDim.x - 1;
    } else {
      grid.sync();
    }
    errors += row[(threadIdx.x + round) % gridDim.x] != round;
  }
  if (errors > 0) atomicAdd(wrong, errors);
}

__global__ void renumber_kernel(gp_grid grid, uint32_t number, numbered_scratch *before) {
  if (threadIdx.x > 0) return;
  const auto *words = reinterpret_cast<const uint64_t *>(grid.scratch);
  *before = {uint32_t(grid.scratch->ticket >> 32), 0, grid.scratch_mode};
  for (size_t i = 0; i < grid.scratch_bytes / sizeof(*words); ++i)
    before->written_words += words[i] != 0;
  grid.scratch->ticket = uint64_t{number} << 32;
}

}  // namespace

const std::vector<gpu_scheme> &user_schemes() {
#define CONSTANT_OF(name, constant) constant,
  static const std::vector<gpu_scheme> schemes = {GP_FOR_EACH_SCHEME(CONSTANT_OF)
                                                      GPU_SCHEME_DEFAULT};
  return schemes;
}

gpu_status scan_bytes_to_matrices(int scheme, const uint8_t *in, matrix *out, size_t n,
                                  bool exclusive) {
  return with_scheme(scheme, [&](auto chosen) {
    using Scheme = decltype(chosen);
    return exclusive
               ? gpuprims::scan_exclusive<Scheme>(in, out, n, multiply{}, nullptr, to_matrix{})
               : gpuprims::scan_inclusive<Scheme>(in, out, n, multiply{}, nullptr, to_matrix{});
  });
}

gpu_status scan_matrices(const matrix *in, matrix *out, size_t n, gpu_stream stream) {
  return gpuprims::scan_inclusive<fenced_last_block>(in, out, n, multiply{}, stream);
}

gpu_status summarize_scaled(int scheme, const uint16_t *in, uint32_t scale, summary *out,
                            size_t n) {
  return with_scheme(scheme, [&](auto chosen) {
    return gpuprims::reduce<decltype(chosen)>(in, out, n, merge{}, nullptr, scaled_by{scale});
  });
}

gpu_status merge_summaries(const summary *in, summary *out, size_t n, gpu_stream stream) {
  return gpuprims::reduce<fenced_last_block>(in, out, n, merge{}, stream);
}

gpu_status sum_and_scan_floats(const float *in, float *out, size_t n) {
  const gpu_status status = gpuprims::reduce<fenced_last_block>(in, out, n, add{}, nullptr);
  if (status != GPU_OK) return status;
  return gpuprims::scan_inclusive<fenced_last_block>(in, out + 1, n, add{}, nullptr);
}

gpu_status sum_along_axes(const float *in, float *out, const gpu_view *view) {
  return gpuprims::axis_reduce(in, out, *view, add{});
}

gpu_status summarize_thread_indices(int scheme, unsigned blocks, unsigned threads, summary *out,
                                    gpu_stream stream) {
  return with_scheme(scheme, [&](auto chosen) {
    return gpuprims::launch_reducing(index_kernel<decltype(chosen)>, {blocks, threads, 0, stream},
                                     merge{}, out, {1});
  });
}

gpu_status run_skewed_rounds(unsigned blocks, unsigned rounds, bool reduces, uint32_t *slots,
                             uint32_t *wrong, gpu_stream stream) {
  return gpuprims::launch_persistent(rounds_kernel, {blocks, 96, 0, stream}, rounds, reduces, slots,
                                     wrong);
}

gpu_status renumber_scratch(uint32_t number, numbered_scratch *before, gpu_stream stream,
                            bool may_be_numbered) {
  gpuprims::internal::own_kernel own(renumber_kernel, 1, 32, 0, stream);
  own.launch.flags = GP_LAUNCH_READS_MODE;
  gp_grid grid = {};
  return own.run(grid, sizeof(gp_scratch), may_be_numbered ? GP_LAUNCH_NUMBERS : 0, grid, number,
                 before);
}

gpu_status scan_matrices_behind_a_barrier(const matrix *in, matrix *out, size_t n) {
  return gpuprims::scan_inclusive<behind_a_barrier>(in, out, n, multiply{});
}

gpu_status find_last_nonzero(const void *in, void *out, size_t item_bytes, size_t n) {
  const auto find = [=](auto op) {
    using T = typename decltype(op)::value;
    return gpuprims::reduce(static_cast<const T *>(in), static_cast<T *>(out), n, op);
  };
  if (item_bytes == sizeof(summary)) return find(last_summary{});
  return item_bytes == 1 ? find(last_nonzero<uint8_t>{}) : find(last_nonzero<uint32_t>{});
}

gpu_status multiply_matrices(const matrix *in, matrix *out, size_t n) {
  return gpuprims::reduce(in, out, n, multiply{});
}

gpu_status multiply_across_a_grid(unsigned blocks, matrix *out) {
  return gpuprims::launch_persistent(product_kernel, {blocks, 64, 0, nullptr}, out);
}

gpu_status use_a_careless_scheme(const float *in, float *out, size_t n, bool scans) {
  return scans ? gpuprims::scan_inclusive<careless_last_block>(in, out, n, add{})
               : gpuprims::reduce<careless_last_block>(in, out, n, add{});
}
