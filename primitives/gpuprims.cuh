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
// A program needs the library of this header's own minor release, and fails to link or load with
// any other. Whatever is in gpuprims::internal, or named gp_*, may change.
#ifndef GPUPRIMS_CUH_
#define GPUPRIMS_CUH_

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "gpuprims needs sm_75 or later, and CUDA 12 defaults to sm_52; pass -arch=native or the like"
#endif
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1204
#error "gpuprims needs CUDA 12.4 or later"
#endif

#include "primitives/device/grid.cuh"
#include "primitives/families/axes/kernel.cuh"
#include "primitives/families/keys/template_api.cuh"
#include "primitives/families/reduce/template_api.cuh"
#include "primitives/families/scan/kernel.cuh"
#include "primitives/families/segments/template_api.cuh"
#include "primitives/families/select/template_api.cuh"
#include "primitives/operators/template/own_kernel.cuh"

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
// quicker, and those of a permuted view much quicker.

// Makes an Op from any binary functor and its identity, whose type is the value's. This function is
// no constructor, because from a const lambda nvcc deduces one class for the host and another for
// the device.
template <class Combine, class T>
internal::functor_op<Combine, T> monoid(Combine combine, T identity) {
  return {combine, identity};
}

// ---- Reductions and scans ----
// `in` is an array, or a functor load(i) that runs once for each item. `out` is an array that can
// hold the values, or a functor store(i, value) that runs once for each result. Either may also be
// a random-access iterator. A scan's store(i) comes after its load(i), and in no order with the
// loads of other items. A segmented scan with options.rows or GPU_INIT_EACH may load an item twice.
// Only an array's memory is checked.
//
// Scheme is gpuprims::last_block, second_launch, cooperative, mailbox, or your own; see
// schemes/scheme.cuh. If Scheme is left out, the scheme is options.scheme, which defaults as in C:
// to GPU_SCHEME_AUTO.

using any_scheme = internal::built_schemes;

// gpu_options, ready to use. `init` points to a value, the only flags are GPU_REVERSE and
// GPU_INIT_EACH, and there is no `second`.
struct options : gpu_options {
  options(const gpu_options &of_c = GPU_OPTIONS_INIT) : gpu_options(of_c) {}

  // If `plan` is set, the call is described there, as by gpu_describe(), and does not run.
  gpu_plan *plan = nullptr;
};

// In these three calls, `last` is either options or a transform(item) that gives an item's value. A
// scan may run the transform twice on each item of an array.

// Result 0 combines all n items. An `out` in plain host memory is written when the call returns.
template <class Scheme = any_scheme, class In, class Out, class Op, class Last = options>
gpu_status reduce(In in, Out out, size_t n, Op op, gpu_stream stream = nullptr,
                  const Last &last = {}) {
  return internal::submit<internal::reduce_kernels, Scheme>(internal::user_op(in, out, op, last),
                                                            internal::settings_of(stream, last),
                                                            gpu_internal_reduce, n);
}

// Result i combines items 0 to i. An array `out` may be `in` if their items have one size.
template <class Scheme = any_scheme, class In, class Out, class Op, class Last = options>
gpu_status scan_inclusive(In in, Out out, size_t n, Op op, gpu_stream stream = nullptr,
                          const Last &last = {}) {
  return internal::submit<internal::scan_kernels, Scheme>(internal::user_op(in, out, op, last),
                                                          internal::settings_of(stream, last),
                                                          gpu_internal_scan, GPU_SCAN_INCLUSIVE, n);
}

// Result i combines the items before item i.
template <class Scheme = any_scheme, class In, class Out, class Op, class Last = options>
gpu_status scan_exclusive(In in, Out out, size_t n, Op op, gpu_stream stream = nullptr,
                          const Last &last = {}) {
  return internal::submit<internal::scan_kernels, Scheme>(internal::user_op(in, out, op, last),
                                                          internal::settings_of(stream, last),
                                                          gpu_internal_scan, GPU_SCAN_EXCLUSIVE, n);
}

// Each result combines the items along the view's axes, in row-major order unless the Op commutes.
// Here i is an offset that the view's strides give, so a functor takes it as a ptrdiff_t if any of
// them is negative.
template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status axis_reduce(In in, Out out, const gpu_view &view, Op op, gpu_stream stream = nullptr,
                       const options &with = {}) {
  return internal::submit<internal::axes_kernels<false>, Scheme>(
      internal::user_op(in, out, op), internal::settings_of(stream, with), gpu_internal_along_axes,
      GPU_REDUCE, &view);
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status axis_scan_inclusive(In in, Out out, const gpu_view &view, Op op,
                               gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit<internal::axes_kernels<true>, Scheme>(
      internal::ordered_op(in, out, op), internal::settings_of(stream, with),
      gpu_internal_along_axes, GPU_SCAN_INCLUSIVE, &view);
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status axis_scan_exclusive(In in, Out out, const gpu_view &view, Op op,
                               gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit<internal::axes_kernels<true>, Scheme>(
      internal::ordered_op(in, out, op), internal::settings_of(stream, with),
      gpu_internal_along_axes, GPU_SCAN_EXCLUSIVE, &view);
}

// Result s combines the items of segment s. Here i counts from the start of all n items. With
// options.rows, i is an offset that the pitches give.
template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status segmented_reduce(In in, Out out, size_t n, const gpu_segments &segments, Op op,
                            gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_segmented<Scheme, GPU_REDUCE>(
      internal::ordered_op(in, out, op), n, segments, internal::settings_of(stream, with));
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status segmented_scan_inclusive(In in, Out out, size_t n, const gpu_segments &segments, Op op,
                                    gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_segmented<Scheme, GPU_SCAN_INCLUSIVE>(
      internal::ordered_op(in, out, op), n, segments, internal::settings_of(stream, with));
}

template <class Scheme = any_scheme, class In, class Out, class Op>
gpu_status segmented_scan_exclusive(In in, Out out, size_t n, const gpu_segments &segments, Op op,
                                    gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_segmented<Scheme, GPU_SCAN_EXCLUSIVE>(
      internal::ordered_op(in, out, op), n, segments, internal::settings_of(stream, with));
}

// Result r combines the items of run r of equal keys, as in gpu_reduce_by_key(). `keys` is
// like `in`, but its load(i) may run twice. A key has up to 64 bytes, and compares by ==. out_keys
// is like `out`, or nullptr, and out_count points to an integer of 32 or 64 bits.
template <class Scheme = any_scheme, class Keys, class In, class OutKeys, class Out, class Count,
          class Op>
gpu_status reduce_by_key(Keys keys, In in, OutKeys out_keys, Out out, Count out_count, size_t n,
                         Op op, gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_by_key<Scheme, GPU_REDUCE>(internal::ordered_op(in, out, op), n, keys,
                                                     out_keys, out_count,
                                                     internal::settings_of(stream, with));
}

template <class Scheme = any_scheme, class Keys, class In, class Out, class Op>
gpu_status scan_by_key_inclusive(Keys keys, In in, Out out, size_t n, Op op,
                                 gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_by_key<Scheme, GPU_SCAN_INCLUSIVE>(internal::ordered_op(in, out, op), n,
                                                             keys, nullptr, nullptr,
                                                             internal::settings_of(stream, with));
}

template <class Scheme = any_scheme, class Keys, class In, class Out, class Op>
gpu_status scan_by_key_exclusive(Keys keys, In in, Out out, size_t n, Op op,
                                 gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_by_key<Scheme, GPU_SCAN_EXCLUSIVE>(internal::ordered_op(in, out, op), n,
                                                             keys, nullptr, nullptr,
                                                             internal::settings_of(stream, with));
}

// ---- Selecting ----

// gpu_select() with any predicate, passes(item) or passes(item, index), which runs once for each
// item. `in` and the three outputs are as above, and an output may be nullptr. out_count points to
// an integer of 32 or 64 bits, which is the type of the indices too.
template <class Scheme = any_scheme, class In, class Out, class Rest, class Indices, class Count,
          class Predicate>
gpu_status select(In in, Out out, Rest out_rest, Indices out_indices, Count out_count, size_t n,
                  Predicate passes, gpu_stream stream = nullptr, const options &with = {}) {
  return internal::submit_selection<Scheme>(in, out, out_rest, out_indices, out_count, n, passes,
                                            internal::settings_of(stream, with));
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

  // This form is for a block that has a partial already. Only thread 0's partial counts.
  __device__ void finish_block(const typename Op::value &of_block) const {
    completion progress = internal::completion_of(internal_.args.grid);
    Scheme::begin(progress);
    if (threadIdx.x == 0)
      internal::partial_slots<typename Op::value>::of(internal_.args)[blockIdx.x].post(of_block);
    if (internal::finishes_reduction<Scheme>(internal_.args.grid, progress))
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
  internal::own_kernel own(kernel, config.blocks, config.threads, config.shared_bytes,
                           config.stream);
  own.out = out;
  own.out_extent = internal::extent_of<typename Op::value>();
  if constexpr (Scheme::needs_second_launch)
    own.launch.second_kernel = own.handle_of(internal::second_launch_fused_kernel<Op>);
  grid_reduction<Scheme, Op> reduction = {internal::fuse(op, out)};
  return own.run(reduction.internal_.args.grid,
                 gp_slot_scratch_bytes(own.launch.blocks, sizeof(*out)),
                 internal::launch_flags_of<Scheme>(), reduction, arguments...);
}

// The first parameter of a persistent kernel; launch_persistent() supplies it. A persistent_grid
// counts its own calls, so hand it on by reference. Every thread of the grid makes the same calls
// in the same order.
struct persistent_grid {
  // Returns once every thread has called. Every thread then sees whatever any thread wrote before.
  __device__ void sync() {
    __syncthreads();
    ++internal_.meetings;
    if (threadIdx.x == 0) internal::meet(internal_.args.scratch, internal_.meetings);
    __syncthreads();
  }

  // Does what sync() does, and returns the combination of every thread's value, with the same bits
  // in every thread.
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
  internal::own_kernel own(kernel, config.blocks, config.threads, config.shared_bytes,
                           config.stream);
  // The kernel may end anywhere, so a second kernel clears the scratch. The second kernel's
  // parameter is the start of `grid`.
  own.launch.second_kernel = own.handle_of(internal::second_launch_clear_kernel<>);
  persistent_grid grid = {};
  return own.run(grid.internal_.args, internal::resident_grid_scratch_bytes(own.launch.blocks),
                 GP_LAUNCH_RESIDENT | GP_LAUNCH_TWICE, grid, arguments...);
}

}  // namespace GP_RELEASE_NAMESPACE
}  // namespace gpuprims

#endif  // GPUPRIMS_CUH_
