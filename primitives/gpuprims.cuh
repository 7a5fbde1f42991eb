// gpuprims for people who write kernels: the C API's own kernels over your data and operators, and
// its completion schemes at the end of yours. Compile with nvcc as C++17, with --extended-lambda
// for lambdas, and link the library as usual.
//
//   float dot;
//   gpuprims::reduce([=] __device__(size_t i) { return a[i] * b[i]; }, &dot, n,
//                    gpuprims::monoid(cuda::std::plus{}, 0.0f));
//
// Host functions follow gpuprims.h on streams, graphs, scratch, fixed bits and errors. So two
// instances of one capture can hang if they run at once, and a kernel's first use can wait for the
// whole device: describe or make each call once, early.
//
// Whatever is in gpuprims::internal, or named gp_*, may change.
#ifndef GPUPRIMS_CUH_
#define GPUPRIMS_CUH_

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "gpuprims needs sm_75 or later, and CUDA 12 defaults to sm_52; pass -arch=native or the like"
#endif
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#error "gpuprims needs CUDA 12.4 or later"
#endif

#include "primitives/axes/header.cuh"
#include "primitives/device/grid.cuh"
#include "primitives/keys/header.cuh"
#include "primitives/reduce/header.cuh"
#include "primitives/scan/header.cuh"
#include "primitives/segments/header.cuh"
#include "primitives/select/header.cuh"

namespace gpuprims {

// A one-dimensional launch of your own kernel.
struct launch_config {
  unsigned blocks = 0;     // 0: as many as can be resident at once on the stream's SMs
  unsigned threads = 256;  // a multiple of 32
  unsigned shared_bytes = 0;
  gpu_stream stream = nullptr;
};

inline namespace GP_RELEASE_NAMESPACE {

// ---- Operators ----
// An Op is a struct: a value of up to 64 bytes that copies as bytes, an identity, and
// an associative combine(). Calls keep its operands in order. If their order does not matter, give
// it `static constexpr bool commutes = true`, and short reductions of an array are a little
// quicker.

// An Op from any binary functor and its identity, whose type is the value's. It is no constructor,
// because from a const lambda nvcc deduces one class for the host and another for the device.
template <class Combine, class T>
internal::functor_op<Combine, T> monoid(Combine combine, T identity) {
  return {combine, identity};
}

// ---- Reductions and scans ----
// `in` is an array, or a functor load(i) that runs once for each item. `out` is an array of values,
// or a functor store(i, value) that runs once for each result. A scan's store(i) comes after its
// load(i), and in no order with the loads of other items. Neither functor's memory is checked.
//
// Scheme is gpuprims::last_block, second_launch, cooperative, mailbox, or your own; see
// schemes/scheme.cuh. Left out, it is options.scheme, which defaults as in C: to GPU_SCHEME_AUTO.

using any_scheme = internal::built_schemes;

// gpu_options, ready to use. `init` points to a value, the only flag is GPU_REVERSE, and there is
// no `second`.
struct options : gpu_options {
  options(const gpu_options &of_c = GPU_OPTIONS_INIT) : gpu_options(of_c) {}

  gpu_plan *plan = nullptr;  // if set, the call does not run: it is described, as by gpu_describe()
};

// Result 0 combines all n items. An `out` in plain host memory is written when the call returns.
template <class Scheme = any_scheme, class In, class Out, class Op,
          internal::unless_arrays<In, Out, Op> = 0>
gpu_status reduce(In in, Out out, size_t n, Op op, gpu_stream stream = nullptr,
                  const options &with = {}) {
  return internal::run_reduce<Scheme>(internal::user_op(in, out, op), n, {stream, with, with.plan});
}

// Result i combines items 0 to i. An array `out` may be `in` if their items have one size.
template <class Scheme = any_scheme, class In, class Out, class Op,
          internal::unless_arrays<In, Out, Op> = 0>
gpu_status scan_inclusive(In in, Out out, size_t n, Op op, gpu_stream stream = nullptr,
                          const options &with = {}) {
  return internal::run_scan<Scheme>(GPU_SCAN_INCLUSIVE, internal::user_op(in, out, op), n,
                                    {stream, with, with.plan});
}

// The same without item i.
template <class Scheme = any_scheme, class In, class Out, class Op,
          internal::unless_arrays<In, Out, Op> = 0>
gpu_status scan_exclusive(In in, Out out, size_t n, Op op, gpu_stream stream = nullptr,
                          const options &with = {}) {
  return internal::run_scan<Scheme>(GPU_SCAN_EXCLUSIVE, internal::user_op(in, out, op), n,
                                    {stream, with, with.plan});
}

// Each result combines the items along the view's axes, in row-major order. Here i is an offset
// that the view's strides give, so a functor takes it as a ptrdiff_t if any of them is negative.
template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status axis_reduce(In in, Out out, const gpu_view &view, Op op, gpu_stream stream = nullptr,
                       const options &with = {}) {
  return internal::run_on_view<Scheme, GPU_REDUCE>(internal::ordered_op(in, out, op), view,
                                                   {stream, with, with.plan});
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status axis_scan_inclusive(In in, Out out, const gpu_view &view, Op op,
                               gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_on_view<Scheme, GPU_SCAN_INCLUSIVE>(internal::ordered_op(in, out, op), view,
                                                           {stream, with, with.plan});
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status axis_scan_exclusive(In in, Out out, const gpu_view &view, Op op,
                               gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_on_view<Scheme, GPU_SCAN_EXCLUSIVE>(internal::ordered_op(in, out, op), view,
                                                           {stream, with, with.plan});
}

// Result s combines the items of segment s. Here i counts from the start of all n items.
template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status segmented_reduce(In in, Out out, size_t n, const gpu_segments &segments, Op op,
                            gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_segmented<Scheme, GPU_REDUCE>(internal::ordered_op(in, out, op), n, segments,
                                                     {stream, with, with.plan});
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status segmented_scan_inclusive(In in, Out out, size_t n, const gpu_segments &segments, Op op,
                                    gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_segmented<Scheme, GPU_SCAN_INCLUSIVE>(internal::ordered_op(in, out, op), n,
                                                             segments, {stream, with, with.plan});
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status segmented_scan_exclusive(In in, Out out, size_t n, const gpu_segments &segments, Op op,
                                    gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_segmented<Scheme, GPU_SCAN_EXCLUSIVE>(internal::ordered_op(in, out, op), n,
                                                             segments, {stream, with, with.plan});
}

// Result r combines the items of run r of equal keys, as in gpu_reduce_by_key(). A key is an
// integer, an enum or a float.
template <class Scheme = any_scheme, class Key, class In, class Out, class Op>
gpu_status reduce_by_key(const Key *keys, In in, typename internal::exactly<Key>::type *out_keys,
                         Out out, int64_t *out_count, size_t n, Op op, gpu_stream stream = nullptr,
                         const options &with = {}) {
  return internal::run_reduce_by_key<Scheme>(
      keys, out_keys, out_count, internal::ordered_op(in, out, op), n, {stream, with, with.plan});
}

template <class Scheme = any_scheme, class Key, class In, class Out, class Op>
gpu_status scan_by_key_inclusive(const Key *keys, In in, Out out, size_t n, Op op,
                                 gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_scan_by_key<Scheme>(
      GPU_SCAN_INCLUSIVE, keys, internal::ordered_op(in, out, op), n, {stream, with, with.plan});
}

template <class Scheme = any_scheme, class Key, class In, class Out, class Op>
gpu_status scan_by_key_exclusive(const Key *keys, In in, Out out, size_t n, Op op,
                                 gpu_stream stream = nullptr, const options &with = {}) {
  return internal::run_scan_by_key<Scheme>(
      GPU_SCAN_EXCLUSIVE, keys, internal::ordered_op(in, out, op), n, {stream, with, with.plan});
}

// From array to array, `last` is either options or a transform(item) that gives an item's value. A
// scan may run the transform twice on each item.
template <class Scheme = any_scheme, class In, class Op, class Last = internal::unchanged>
gpu_status reduce(const In *in, typename Op::value *out, size_t n, Op op,
                  gpu_stream stream = nullptr, Last last = {}) {
  return internal::run_reduce<Scheme>(internal::user_op(in, out, op, last), n,
                                      internal::settings_of(stream, last));
}

template <class Scheme = any_scheme, class In, class Op, class Last = internal::unchanged>
gpu_status scan_inclusive(const In *in, typename Op::value *out, size_t n, Op op,
                          gpu_stream stream = nullptr, Last last = {}) {
  return internal::run_scan<Scheme>(GPU_SCAN_INCLUSIVE, internal::user_op(in, out, op, last), n,
                                    internal::settings_of(stream, last));
}

template <class Scheme = any_scheme, class In, class Op, class Last = internal::unchanged>
gpu_status scan_exclusive(const In *in, typename Op::value *out, size_t n, Op op,
                          gpu_stream stream = nullptr, Last last = {}) {
  return internal::run_scan<Scheme>(GPU_SCAN_EXCLUSIVE, internal::user_op(in, out, op, last), n,
                                    internal::settings_of(stream, last));
}

// ---- Selecting ----

// gpu_select() with any predicate, passes(item) or passes(item, index), which runs once for each
// item. `in` is always an array.
template <class Scheme = any_scheme, class T, class Predicate>
gpu_status select(const T *in, typename internal::exactly<T>::type *out,
                  typename internal::exactly<T>::type *out_rest, int64_t *out_indices,
                  int64_t *out_count, size_t n, Predicate passes, gpu_stream stream = nullptr,
                  const options &with = {}) {
  return internal::run_select<Scheme>(in, out, out_rest, out_indices, out_count, n, passes,
                                      {stream, with, with.plan});
}

// ---- Your kernels ----
// These take no options, and no output in plain host memory.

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
    completion block = internal::completion_of(internal_.args.grid);
    Scheme::begin(block);
    if (threadIdx.x == 0)
      internal::partial_slots<typename Op::value>::of(internal_.args)[blockIdx.x].post(of_block);
    if (internal::finishes_reduction<Scheme>(internal_.args.grid, block))
      internal::finish_reduction(internal_.args, internal_.op);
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
  user.launch.scratch_bytes = gp_slot_scratch_bytes(user.launch.blocks, sizeof(*out));
  const gp_reduce_args args = {
      {nullptr, user.launch.scratch_bytes, 0, user.launch.blocks, 0, 0}, 0, 0, false, 1, 0};
  grid_reduction<Scheme, Op> reduction = {{args, {{{}, op}, {}, {{{}, out}}, {}, {}}}};
  gp_use_scheme(internal::launch_flags_of<Scheme>(), &user.launch);
  if constexpr (Scheme::needs_second_launch)
    user.launch.second_kernel = user.handle_of(internal::second_launch_fused_kernel<Op>);
  user.checks.out = user.array_of(out, 1);
  return user.run(reduction.internal_.args.grid.scratch, config.stream, reduction, arguments...);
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
    gp_grid args;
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
  gp_grid &args = grid.internal_.args;
  args.scratch_bytes = user.launch.scratch_bytes =
      internal::resident_grid_scratch_bytes(user.launch.blocks);
  // The kernel may end anywhere, so a second clears the scratch. Its parameter is the start of
  // `grid`.
  user.launch.flags = GP_LAUNCH_RESIDENT | GP_LAUNCH_TWICE;
  user.launch.second_kernel = user.handle_of(internal::second_launch_clear_kernel<>);
  return user.run(args.scratch, config.stream, grid, arguments...);
}

}  // namespace GP_RELEASE_NAMESPACE
}  // namespace gpuprims

#endif  // GPUPRIMS_CUH_
