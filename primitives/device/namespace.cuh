// Code that a program compiles in has the release in its symbols, so that objects of different
// releases never share a template's instance. Later `namespace gpuprims::internal` blocks reopen
// this namespace.
#ifndef PRIMITIVES_DEVICE_NAMESPACE_CUH_
#define PRIMITIVES_DEVICE_NAMESPACE_CUH_

// The name changes with each release that changes a kernel's arguments or scratch.
#define GP_RELEASE_NAMESPACE v3

namespace gpuprims {
inline namespace GP_RELEASE_NAMESPACE {
namespace internal {}
}  // namespace GP_RELEASE_NAMESPACE
}  // namespace gpuprims

#endif  // PRIMITIVES_DEVICE_NAMESPACE_CUH_
