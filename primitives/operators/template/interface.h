// What gpuprims.cuh hands to the library. None of this interface is stable from one minor release
// to the next.
#ifndef PRIMITIVES_OPERATORS_TEMPLATE_INTERFACE_H_
#define PRIMITIVES_OPERATORS_TEMPLATE_INTERFACE_H_

#include "primitives/device/kernels.h"

// Only a library of the header's own minor release defines this symbol, and every call of the
// header reads it. The symbol is data, so a mismatch fails as the program is linked or loaded, and
// the message has the symbol's name.
#if GPU_VERSION / 100 != 3
#error "rename GP_MATCHING_LIBRARY and GP_RELEASE_NAMESPACE for the new release"
#endif
#define GP_MATCHING_LIBRARY gpu_cuda_header_0_3_needs_libgpuprims_0_3_or_a_recompile
#ifdef __cplusplus
extern "C" const int GP_MATCHING_LIBRARY;
#else
extern const int GP_MATCHING_LIBRARY;
#endif

// The caller's program may have a CUDA runtime of its own, so its kernels come as the driver's
// handles. A handle is a CUkernel, or else a CUfunction of the current context plus this tag.
enum { GP_FUNCTION_TAG = 1 };

// What a kernel's handle stood for when it was last used.
typedef struct {
  uint64_t context;
  const void *handle, *function;
} gp_last_use;

// A call's operator, with the kernels that the caller's compiler has made for it.
typedef struct gp_template {
  int release;  // holds GP_MATCHING_LIBRARY
  void *op;     // is the kernel's argument
  gp_operator_facts facts;
  gp_kernels kernels;
  int (*get_handle)(const void *address, const void **handle);  // returns a cudaError_t
  gp_last_use *last_uses;  // has one for each variant, zero at first, and then for the library
  const void *in;          // NULL for a functor, and so is `out`
  void *out;
  const gpu_options *options;
  gpu_type index_type;  // is what out_count points to, or 0 if the call has no count
  gpu_plan *plan;       // NULL unless the call is only described
  gpu_stream stream;
} gp_template;

// A kernel that the caller wrote, for launch_reducing() and launch_persistent().
typedef struct {
  int release;       // holds GP_MATCHING_LIBRARY
  gp_launch launch;  // has handles for kernels
  int cuda_error;    // is the first failure in getting the handles
  const void *out;
  gp_extent out_extent;  // has no bytes if there is no `out`
} gp_own_kernel;

GP_C_FUNCTION gpu_status gpu_internal_count_resident_blocks(const gp_own_kernel *own,
                                                            gpu_stream stream, uint32_t *blocks);
GP_C_FUNCTION gpu_status gpu_internal_launch_own_kernel(const gp_own_kernel *own,
                                                        gpu_stream stream);

#endif  // PRIMITIVES_OPERATORS_TEMPLATE_INTERFACE_H_
