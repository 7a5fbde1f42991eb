#include "tests/suites/cuda_header/functor_calls.h"

#include <gpuprims.cuh>

#include "schemes/cooperative.cuh"
#include "schemes/second_launch.cuh"

namespace {

template <class T>
struct times {
  __device__ T operator()(const T &earlier, const T &later) const { return earlier * later; }
};

struct powers {
  uint64_t of[4];

  powers() = default;
  __host__ __device__ powers(uint64_t x) : of{1, x, x * x, x * x * x} {}
};

template <class In, class Out, class Op>
gpu_status dispatch(const functor_call &c, In in, Out out, Op op) {
  gpuprims::options with = c.options;
  with.plan = c.plan;
  if (c.view) {
    if (c.primitive == GPU_REDUCE)
      return gpuprims::axis_reduce(in, out, *c.view, op, c.stream, with);
    return c.primitive == GPU_SCAN_INCLUSIVE
               ? gpuprims::axis_scan_inclusive(in, out, *c.view, op, c.stream, with)
               : gpuprims::axis_scan_exclusive(in, out, *c.view, op, c.stream, with);
  }
  if (c.keys) {
    if (c.primitive == GPU_REDUCE)
      return gpuprims::reduce_by_key(c.keys, in, c.out_keys, out, c.out_count, c.n, op, c.stream,
                                     with);
    return c.primitive == GPU_SCAN_INCLUSIVE
               ? gpuprims::scan_by_key_inclusive(c.keys, in, out, c.n, op, c.stream, with)
               : gpuprims::scan_by_key_exclusive(c.keys, in, out, c.n, op, c.stream, with);
  }
  if (c.segments) {
    if (c.primitive == GPU_REDUCE)
      return gpuprims::segmented_reduce(in, out, c.n, *c.segments, op, c.stream, with);
    return c.primitive == GPU_SCAN_INCLUSIVE
               ? gpuprims::segmented_scan_inclusive(in, out, c.n, *c.segments, op, c.stream, with)
               : gpuprims::segmented_scan_exclusive(in, out, c.n, *c.segments, op, c.stream, with);
  }
  if (c.primitive == GPU_REDUCE) return gpuprims::reduce(in, out, c.n, op, c.stream, with);
  return c.primitive == GPU_SCAN_INCLUSIVE
             ? gpuprims::scan_inclusive(in, out, c.n, op, c.stream, with)
             : gpuprims::scan_exclusive(in, out, c.n, op, c.stream, with);
}

template <bool condition, class A, class B>
auto pick(A a, B b) {
  if constexpr (condition) {
    return a;
  } else {
    return b;
  }
}

}  // namespace

// The counts are read after the kernel.
template <class T, bool from_load, bool to_store>
gpu_status form<T, from_load, to_store>::run(const functor_call &call) {
  const auto load = [call] __device__(size_t i) {
    atomicAdd(&call.loads[i], 1U);
    return T::of(static_cast<const uint32_t *>(call.in)[i]);
  };
  const auto store = [call] __device__(size_t i, const T &result) {
    atomicAdd(&call.stores[i], 1U);
    static_cast<T *>(call.out)[i] = result;
  };
  return dispatch(call, pick<from_load>(load, static_cast<const T *>(call.in)),
                  pick<to_store>(store, static_cast<T *>(call.out)),
                  gpuprims::monoid(times<T>{}, T::identity()));
}

template struct form<latest, true, true>;
template struct form<maps<uint16_t, 1>, true, false>;
template struct form<maps<uint8_t, 3>, false, true>;
template struct form<matrix3, true, true>;
template struct form<widest, false, false>;

// With lambdas that the host could call too, which nvcc wraps differently.
gpu_status sum_indices(uint64_t *out, size_t n, const gpu_options &options) {
  const uint64_t first = 0;
  const auto add = [] __host__ __device__(uint64_t a, uint64_t b) { return a + b; };
  return gpuprims::reduce<gpuprims::second_launch>(
      [first] __host__ __device__(size_t i) { return first + i; }, out, n,
      gpuprims::monoid(add, first), nullptr, options);
}

gpu_status scan_indices(uint32_t *wrong, size_t n) {
  const auto check = [=] __device__(size_t i, uint64_t sum) {
    const uint64_t expected = i % 2 ? (i + 1) / 2 * i : i / 2 * (i + 1);
    if (sum != expected || i == n - 1) atomicAdd(wrong, 1U + (sum != expected));
  };
  const auto add = [] __device__(uint64_t a, uint64_t b) { return a + b; };
  return gpuprims::scan_inclusive([] __device__(size_t i) { return i; }, check, n,
                                  gpuprims::monoid(add, uint64_t{0}));
}

gpu_status scan_powers(const uint8_t *in, uint64_t *out, const gpu_view &view) {
  const auto add = [] __device__(powers a, const powers &b) {
    for (int i = 0; i < 4; ++i) a.of[i] += b.of[i];
    return a;
  };
  return gpuprims::axis_scan_inclusive(in, reinterpret_cast<powers *>(out), view,
                                       gpuprims::monoid(add, powers{}));
}

gpu_status scan_over_itself(uint32_t *x, size_t n) {
  const auto add = [] __device__(uint32_t a, uint32_t b) { return a + b; };
  return gpuprims::scan_inclusive<gpuprims::cooperative>(
      [=] __device__(size_t i) { return x[i]; },
      [=] __device__(size_t i, uint32_t sum) { x[i] = sum; }, n, gpuprims::monoid(add, 0U));
}
