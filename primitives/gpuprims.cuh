// gpuprims for people who write kernels: the C API's own kernels with your types, and its
// completion schemes at the end of yours. Compile with nvcc as C++17, and link the library as
// usual.
//
// A Scheme is gpuprims::last_block, second_launch, cooperative, mailbox, or your own; see
// schemes/scheme.cuh. An Op is a struct like this, whose value has up to 32 bytes and copies as
// bytes:
//
//   struct add {
//     using value = float;
//     __device__ value identity() const { return 0; }
//     __device__ value combine(value earlier, value later) const { return earlier + later; }
//   };
//
// combine() must be associative. Scans keep their operands in order; reductions do not, so there it
// must commute too. Either way the order is fixed, and so are the bits.
//
// Host functions follow gpuprims.h on streams, graphs, scratch and errors, except that no output
// may be plain host memory. So two instances of one capture can hang if they run at once, and a
// kernel's first use can wait for the whole device: make each call once, early.
//
// Whatever is in gpuprims::internal, or named gp_*, may change.
#ifndef GPUPRIMS_CUH_
#define GPUPRIMS_CUH_

#include "primitives/device/grid.cuh"
#include "primitives/device/user.cuh"
#include "scheme_list.cuh"

namespace gpuprims {

// ---- Your types and operators ----

// *out = the combination of transform(in[i]) for all i, or the identity if n is 0.
template <class Scheme, class In, class Op, class Transform = internal::unchanged>
gpu_status reduce(const In *in, typename Op::value *out, size_t n, Op op, gpu_stream stream,
                  Transform transform = {}) {
  return internal::run_user_reduce<Scheme>(
      in, out, n, internal::user_op<In, Op, Transform>{{}, op, transform}, stream);
}

// out[i] combines transform(in[0]) to transform(in[i]), in order. `out` may be `in` if their items
// have one size. The transform runs twice on each item.
template <class Scheme, class In, class Op, class Transform = internal::unchanged>
gpu_status scan_inclusive(const In *in, typename Op::value *out, size_t n, Op op, gpu_stream stream,
                          Transform transform = {}) {
  return internal::run_user_scan<Scheme>(
      in, out, n, internal::user_op<In, Op, Transform>{{}, op, transform}, false, stream);
}

// The same without in[i]; out[0] is the identity.
template <class Scheme, class In, class Op, class Transform = internal::unchanged>
gpu_status scan_exclusive(const In *in, typename Op::value *out, size_t n, Op op, gpu_stream stream,
                          Transform transform = {}) {
  return internal::run_user_scan<Scheme>(
      in, out, n, internal::user_op<In, Op, Transform>{{}, op, transform}, true, stream);
}

// ---- Your kernels ----

// A one-dimensional launch.
struct launch_config {
  unsigned blocks = 0;     // 0: as many as can be resident at once on the stream's SMs
  unsigned threads = 256;  // a multiple of 32
  unsigned shared_bytes = 0;
  gpu_stream stream = nullptr;
};

// The first parameter of a kernel that ends in a reduction; launch_reducing() supplies it.
template <class Scheme, class Op>
struct grid_reduction {
  // Every thread of the grid calls one of these two, once. The total is in `out` when the launch
  // ends.
  __device__ void finish(const typename Op::value &of_thread) const {
    finish_block(internal::block_reduce(internal_.op, of_thread));
  }

  // For a block that has a partial already. The one that counts is thread 0's.
  __device__ void finish_block(const typename Op::value &of_block) const {
    completion block = internal::completion_of(internal_.args);
    Scheme::begin(block);
    if (threadIdx.x == 0)
      internal::slots_in<typename Op::value>(internal_.args.scratch)[blockIdx.x].post(of_block);
    if (Scheme::finishes(block)) internal::finish_reduction(internal_.args, internal_.op);
  }

  internal::fused_reduction<Op> internal_;
};

// Runs kernel(reduction, arguments...). The same grid gives the same bits under every scheme. A
// cooperative grid that does not fit is refused with GPU_ERROR_UNSUPPORTED.
template <class Scheme, class Op, class... Parameters>
gpu_status launch_reducing(void (*kernel)(grid_reduction<Scheme, Op>, Parameters...),
                           const launch_config &config, typename internal::exactly<Op>::type op,
                           typename Op::value *out,
                           typename internal::exactly<Parameters>::type... arguments) {
  internal::user_launch user;
  user.set_grid(kernel, config.blocks, config.threads, config.shared_bytes, config.stream);
  grid_reduction<Scheme, Op> reduction = {{gp_args_of(1), {{}, op, {}}}};
  gp_args &args = reduction.internal_.args;
  args.out = out;
  args.parts = user.launch.blocks;
  user.launch.scratch_bytes = gp_slot_scratch_bytes(args.parts, sizeof(*out));
  gp_use_scheme(internal::launch_flags_of<Scheme>(), &user.launch);
  if constexpr (Scheme::needs_second_launch)
    user.launch.second_kernel = user.handle_of(internal::second_launch_fused_kernel<Op>);
  user.checks.out = user.array_of(out, 1);
  return user.run(args.scratch, config.stream, reduction, arguments...);
}

// The first parameter of a persistent kernel; launch_persistent() supplies it. It counts its own
// calls, so hand it on by reference. Every thread of the grid makes the same calls in the same
// order.
struct persistent_grid {
  // Returns once every thread has called. All then see whatever any wrote before.
  __device__ void sync() {
    __syncthreads();
    ++internal_.meetings;
    if (threadIdx.x == 0) internal::meet(internal_.args.scratch, internal_.meetings);
    __syncthreads();
  }

  // sync(), and also returns the combination of every thread's value, with the same bits in all.
  template <class Op>
  __device__ typename Op::value all_reduce(const Op &op, const typename Op::value &of_thread) {
    return internal::meet_and_reduce(internal_.args.scratch, ++internal_.meetings, op, of_thread);
  }

  struct {
    gp_args args;
    uint32_t meetings;
  } internal_;
};

// Runs kernel(grid, arguments...) with every block resident. A grid that does not fit, and so could
// deadlock, is refused with GPU_ERROR_UNSUPPORTED.
template <class... Parameters>
gpu_status launch_persistent(void (*kernel)(persistent_grid, Parameters...),
                             const launch_config &config,
                             typename internal::exactly<Parameters>::type... arguments) {
  internal::user_launch user;
  user.set_grid(kernel, config.blocks, config.threads, config.shared_bytes, config.stream);
  persistent_grid grid = {};
  gp_args &args = grid.internal_.args;
  args.scratch_bytes = user.launch.scratch_bytes =
      internal::resident_grid_scratch_bytes(user.launch.blocks);
  // The kernel may end anywhere, so a second clears the scratch. Its parameter is the start of
  // `grid`.
  user.launch.flags = GP_LAUNCH_RESIDENT | GP_LAUNCH_TWICE;
  user.launch.second_kernel = user.handle_of(internal::second_launch_clear_kernel<>);
  return user.run(args.scratch, config.stream, grid, arguments...);
}

}  // namespace gpuprims

#endif  // GPUPRIMS_CUH_
