// Hands an operator of gpuprims.cuh, and the kernels made for it, to the library.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_CALL_CUH_
#define PRIMITIVES_OPERATORS_TEMPLATE_CALL_CUH_

#include <cuda_runtime_api.h>

#include <type_traits>

#include "primitives/device/kernel_set.cuh"
#include "primitives/operators/template/arguments.cuh"
#include "primitives/operators/template/interface.h"
#include "schemes/built.cuh"

namespace gpuprims::internal {

// Keeps an argument out of template deduction.
template <class T>
struct exactly {
  using type = T;
};

// This function is gp_template.get_handle. It is static, so that it asks the runtime which knows
// the kernel.
static inline int get_handle(const void *address, const void **handle) {
#if CUDART_VERSION < 13000  // The driver refuses what 12.4's cudaGetKernel() gives.
  cudaFunction_t function = nullptr;
  const cudaError_t error = cudaGetFuncBySymbol(&function, address);
  *handle = function ? reinterpret_cast<const char *>(function) + GP_FUNCTION_TAG : nullptr;
#else
  cudaKernel_t kernel = nullptr;
  const cudaError_t error = cudaGetKernel(&kernel, address);
  *handle = kernel;
#endif
  return error;
}

struct call_settings {
  gpu_stream stream;
  gpu_options options;
  gpu_plan *plan;
  gpu_type index_type;
};

// `last` is the last argument of a call, which is either its options or a transform.
template <class Last>
call_settings settings_of(gpu_stream stream, const Last &last) {
  call_settings settings = {stream, GPU_OPTIONS_INIT, nullptr, {}};
  if constexpr (std::is_base_of_v<gpu_options, Last>) {
    settings.options = last;
    if constexpr (!is_same<Last, gpu_options>) settings.plan = last.plan;
  }
  return settings;
}

// The last uses live in the caller's code, so that they go away when the caller's code is unloaded.
template <class Kernels, class Scheme, class Op>
static gp_last_use *last_uses() {
  static thread_local gp_last_use of_variant[GP_VARIANTS];
  return of_variant;
}

template <class T>
constexpr gp_extent extent_of() {
  return {sizeof(T), alignof(T)};
}

template <class Op, class Member>
uint32_t offset_in(const Op &op, const Member &member) {
  return static_cast<uint32_t>(reinterpret_cast<const char *>(&member) -
                               reinterpret_cast<const char *>(&op));
}

// Describes what every kernel's operator has: its `item`, and its `carry`.
template <class Op>
void describe_items(const Op &op, gp_template &given) {
  given.facts.item = extent_of<typename Op::item>();
  given.facts.offset.carry = offset_in(op, op.carry);
}

// A selection has a test in the place of an operator.
template <class Op>
void describe_operator(const Op &test, gp_template &given) {
  describe_items(test, given);
}

template <class Source, class Monoid, class Sink>
void describe_operator(const operator_of<Source, Monoid, Sink> &op, gp_template &given) {
  gp_operator_facts &facts = given.facts;
  describe_items(op, given);
  facts.result = extent_of<typename Sink::output>();
  facts.init = extent_of<typename Monoid::value>();
  facts.result_may_be_init = is_same<typename Sink::output, typename Monoid::value>;
  facts.offset.init_copy = offset_in(op, op.init_copy);
  facts.reads_array = Source::is_array;
  facts.writes_array = Sink::is_array;
  if constexpr (Source::is_array) {
    given.in = op.source.in;
    facts.offset.in = offset_in(op, op.source.in);
  }
  if constexpr (Sink::is_array) {
    given.out = op.sink.out;
    facts.offset.out = offset_in(op, op.sink.out);
  }
}

// Returns entry_point(the operator and its Kernels, arguments...). Each family's args.h declares
// its entry point.
template <class Kernels, class Scheme, class Op, class... Parameters,
          class = std::enable_if_t<!has_refused<Op>>>
gpu_status submit(Op op, const call_settings &settings,
                  gpu_status (*entry_point)(gp_template *, Parameters...),
                  typename exactly<Parameters>::type... arguments) {
  gp_template given = {};
  given.release = GP_MATCHING_LIBRARY;
  given.op = &op;
  describe_operator(op, given);
  given.kernels = kernels_of<Kernels, Scheme, Op>();
  given.get_handle = get_handle;
  given.last_uses = last_uses<Kernels, Scheme, Op>();
  given.options = &settings.options;
  given.index_type = settings.index_type;
  given.plan = settings.plan;
  given.stream = settings.stream;
  return entry_point(&given, arguments...);
}

template <class Kernels, class Scheme, class... Arguments>
gpu_status submit(refused, const Arguments &...) {
  return GPU_ERROR_INVALID_ARGUMENT;
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_CALL_CUH_
