// Code that a program compiles in has the release in its symbols, so that objects built with
// different releases can be linked together. Later `namespace gpuprims::internal` blocks reopen
// this.
#ifndef PRIMITIVES_DEVICE_NAMESPACE_CUH_
#define PRIMITIVES_DEVICE_NAMESPACE_CUH_

// Changes with each release that changes a kernel's arguments or scratch.
#define GP_RELEASE_NAMESPACE v3

namespace gpuprims {
inline namespace GP_RELEASE_NAMESPACE {
namespace internal {}
}  // namespace GP_RELEASE_NAMESPACE
}  // namespace gpuprims

#endif  // PRIMITIVES_DEVICE_NAMESPACE_CUH_
