// What joins gpuprims.cuh to the kernels and the launcher of the C API.
#ifndef PRIMITIVES_DEVICE_USER_CUH_
#define PRIMITIVES_DEVICE_USER_CUH_

#include <cuda_runtime_api.h>

#include "primitives/device/reduce.cuh"
#include "primitives/device/scan.cuh"

namespace gpuprims::internal {

struct unchanged {
  template <class T>
  __device__ T operator()(const T &item) const {
    return item;
  }
};

template <class T>
struct exactly {
  using type = T;  // keeps an argument out of template deduction
};

// A caller's operator and transform, as the kernels want them.
template <class In, class Op, class Transform = unchanged>
struct user_op : operator_defaults {
  using input = In;
  using value = typename Op::value;
  using output = value;
  static_assert(std::is_trivially_copyable_v<In> && std::is_trivially_copyable_v<value>,
                "items and values move as bytes");
  static_assert(sizeof(In) <= 32 && sizeof(value) <= 32, "items and values have up to 32 bytes");

  Op op;
  Transform transform;

  __device__ value identity() const { return op.identity(); }
  __device__ value load(const In &item, uint64_t) const { return transform(item); }
  __device__ value combine(const value &a, const value &b) const { return op.combine(a, b); }
  __device__ seed<value> start() const { return {identity(), identity()}; }
};

// Builds a launch of kernels compiled by the caller. The first CUDA failure on the way goes to the
// library with it, to be reported as any other.
struct user_launch {
  gp_launch launch = {};
  gp_launch_checks checks = {sizeof(gp_launch_checks), {}, {}, 0, 0};

  void note(cudaError_t error) {
    if (checks.cuda_error == cudaSuccess) checks.cuda_error = error;
  }

  gp_device device() {
    int ordinal = 0;
    int multiprocessors = 1;
    int shared_bytes = 64 << 10;
    note(cudaGetDevice(&ordinal));
    note(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal));
    note(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
                                ordinal));
    return {static_cast<uint32_t>(multiprocessors), static_cast<uint32_t>(shared_bytes)};
  }

  // The library may have a CUDA runtime of its own, which knows kernels only by the driver's
  // handle.
  template <class Kernel>
  const void *handle_of(Kernel kernel) {
    cudaKernel_t handle = nullptr;
    note(cudaGetKernel(&handle, kernel_address(kernel)));
    return handle;
  }

  // No blocks means as many as can be resident.
  template <class Kernel>
  void set_grid(Kernel kernel, unsigned blocks, unsigned threads, unsigned shared_bytes,
                gpu_stream stream) {
    launch = {handle_of(kernel), nullptr, nullptr, nullptr, 0, blocks, threads, shared_bytes, 0};
    if (blocks > 0 || threads == 0 || threads > 1024) return;
    // run() meets any failure again.
    (void)gpu_internal_resident_blocks_in(&launch, stream, &launch.blocks);
  }

  template <class T>
  static gp_array array_of(const T *address, size_t count) {
    return {address, count, sizeof(T), alignof(T)};
  }

  template <class... Arguments>
  gpu_status run(gp_scratch *&scratch, gpu_stream stream, Arguments &...arguments) {
    void *pointers[] = {static_cast<void *>(&arguments)...};
    launch.arguments = pointers;
    launch.scratch_argument = static_cast<void *>(&scratch);
    return gpu_internal_launch(&launch, &checks, stream);
  }
};

template <class Scheme, class Op>
gpu_status run_user_reduce(const typename Op::input *in, typename Op::output *out, size_t n, Op op,
                           gpu_stream stream) {
  user_launch user;
  gp_args args = gp_args_of(n);
  args.in = in;
  args.out = out;
  gp_lay_out_reduce(user.device(), sizes_of<Op>(), &args, &user.launch);
  user.launch.kernel = user.handle_of(reduce_kernel<Scheme, Op>);
  if constexpr (Scheme::needs_second_launch)
    user.launch.second_kernel = user.handle_of(second_launch_reduce_kernel<Op>);
  gp_use_scheme(launch_flags_of<Scheme>(), &user.launch);
  user.checks.in = user.array_of(in, n);
  user.checks.out = user.array_of(out, 1);
  return user.run(args.scratch, stream, args, op);
}

template <class Scheme, class Op>
gpu_status run_user_scan(const typename Op::input *in, typename Op::output *out, size_t n, Op op,
                         bool exclusive, gpu_stream stream) {
  static_assert(Scheme::waits_for_all_blocks, "this scheme serves reductions only");
  user_launch user;
  gp_args args = gp_args_of(n);
  args.in = in;
  args.out = out;
  args.exclusive = exclusive;
  gp_lay_out_scan(user.device(), sizes_of<Op>(), &args, &user.launch);
  user.launch.kernel = user.handle_of(scan_kernel<Scheme, Op>);
  if constexpr (Scheme::needs_second_launch)
    user.launch.second_kernel = user.handle_of(second_launch_clear_kernel<>);
  gp_use_scheme(launch_flags_of<Scheme>(), &user.launch);
  user.checks.in = user.array_of(in, n);
  user.checks.out = user.array_of(out, n);
  user.checks.may_run_in_place = sizeof(*in) == sizeof(*out);
  return n == 0 ? GPU_OK : user.run(args.scratch, stream, args, op);
}

// The arguments of a caller's kernel that ends in a reduction.
template <class Op>
struct fused_reduction {
  gp_args args;
  user_op<typename Op::value, Op> op;
};

template <class Op>
__global__ void second_launch_fused_kernel(const fused_reduction<Op> fused) {
  follow_previous_kernel();
  finish_reduction(fused.args, fused.op);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_DEVICE_USER_CUH_
