// What joins gpuprims.cuh to the library's launcher.
#ifndef PRIMITIVES_HEADER_LAUNCH_CUH_
#define PRIMITIVES_HEADER_LAUNCH_CUH_

#include <cuda_runtime_api.h>

#include <type_traits>

#include "primitives/device/tile.cuh"
#include "schemes/built.cuh"

namespace gpuprims::internal {

template <class T>
struct exactly {
  using type = T;  // keeps an argument out of template deduction
};

// Builds a launch of kernels compiled by the caller. The first CUDA failure on the way goes to the
// library with it, to be reported as any other.
struct user_launch {
  gp_launch launch = {};
  gp_launch_checks checks = {sizeof(gp_launch_checks), {}, {}, 0, 0, {}};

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
#if CUDART_VERSION < 13000  // the driver refuses what 12.4's cudaGetKernel() gives
    cudaFunction_t function = nullptr;
    note(cudaGetFuncBySymbol(&function, kernel_address(kernel)));
    return function ? reinterpret_cast<const char *>(function) + GP_FUNCTION_TAG : nullptr;
#else
    cudaKernel_t handle = nullptr;
    note(cudaGetKernel(&handle, kernel_address(kernel)));
    return handle;
#endif
  }

  // A failure is left for a call that needs the kernel to report.
  template <class Kernel>
  void load(Kernel kernel) {
    const gp_launch other = {handle_of(kernel), nullptr, nullptr, nullptr, 0, 1, kWarpSize, 0, 0};
    uint32_t blocks = 0;
    (void)gpu_internal_resident_blocks_in(&other, nullptr, &blocks);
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

struct call_settings {
  gpu_stream stream;
  gpu_options options;
  gpu_plan *plan;
};

template <class Last>
call_settings settings_of(gpu_stream stream, const Last &last) {
  call_settings settings = {stream, GPU_OPTIONS_INIT, nullptr};
  if constexpr (std::is_base_of_v<gpu_options, Last>) {
    settings.options = last;
    if constexpr (!is_same<Last, gpu_options>) settings.plan = last.plan;
  }
  return settings;
}

// Saves the library looking the kernel up. It is here so as to go when the caller's code is
// unloaded.
template <class... Kind>
static gp_loaded_kernel *last_loaded() {
  static thread_local gp_loaded_kernel loaded;
  return &loaded;
}

// A reduction or scan. Its family's header.cuh lays it out, and names its kernels.
struct user_call : user_launch {
  gpu_call shape;
  const call_settings &settings;
  // Once queued: this thread had made no such call in the context, so it is to load the kernels
  // that other lengths would take. A later call could deadlock in doing that.
  bool was_first = false;

  user_call(gpu_primitive primitive, size_t n, const gpu_segments *segments,
            const call_settings &given)
      : shape{sizeof(gpu_call), primitive, {}, {}, {}, n, segments}, settings(given) {
    checks.call.shape = &shape;
    checks.call.options = &settings.options;
    checks.call.plan = settings.plan;
  }

  template <class Scheme, class Args, class Op>
  void use_tiled_kernel(void (*kernel)(Args, Op)) {
    static_assert(Scheme::waits_for_all_blocks || Scheme::numbers_states,
                  "this scheme serves flat reductions only");
    launch.kernel = handle_of(kernel);
    if constexpr (Scheme::needs_second_launch)
      launch.second_kernel = handle_of(second_launch_clear_kernel<>);
  }

  static gp_further_array count_array(int64_t *count, int64_t *&argument) {
    return {GP_IS_COUNT, "out_count", array_of(count, 1), static_cast<void *>(&argument)};
  }

  template <size_t count>
  void use_further_arrays(const gp_further_array (&arrays)[count]) {
    checks.call.further = arrays;
    checks.call.further_count = count;
  }

  // `grid` is the start of `args`.
  template <class Scheme, class Args, class Op>
  gpu_status queue(Args &args, gp_grid &grid, Op &op, size_t outputs) {
    checks.in = array_of<typename Op::item>(nullptr, 0);
    checks.out = array_of<typename Op::output>(nullptr, 0);
    if constexpr (Op::source_type::is_array) {
      checks.in = array_of(op.source.in, shape.n);
      checks.call.in_argument = static_cast<void *>(&op.source.in);
    }
    if constexpr (Op::sink_type::is_array) {
      checks.out = array_of(op.sink.out, outputs);
      checks.call.out_argument = static_cast<void *>(&op.sink.out);
    }
    checks.may_run_in_place = gp_is_scan(shape.primitive);
    op.carry.has_init = settings.options.init != nullptr;
    checks.call.init_argument = static_cast<void *>(&op.carry.init);
    checks.call.init_copy = &op.init_copy;
    return queue_listed<Scheme>(args, grid, op);
  }

  // The same, once `checks` has its arrays.
  template <class Scheme, class Args, class Op>
  gpu_status queue_listed(Args &args, gp_grid &grid, Op &op) {
    if constexpr (is_same<Scheme, built_schemes>) {
      checks.call.schemes = built_schemes::bits;
      checks.call.scheme_argument = &grid.scheme;
    } else {
      gp_use_scheme(launch_flags_of<Scheme>(), &launch);
    }
    checks.call.last_loaded = last_loaded<Scheme, Args, Op>();
    checks.call.length_argument = static_cast<void *>(&op.carry.length);
    const uint64_t earlier_context = checks.call.last_loaded->context;
    const gpu_status status = run(grid.scratch, settings.stream, args, op);
    was_first = checks.call.last_loaded->context != earlier_context;
    return status;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_HEADER_LAUNCH_CUH_
