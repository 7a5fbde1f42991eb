// A launch, described completely enough for the host to add scratch and carry it out.
//
// Programs that use gpuprims.cuh have this compiled in. It is not for callers, but it is part of
// the ABI: values and layouts never change, and only gp_launch_checks may grow.
#ifndef PRIMITIVES_LAUNCH_H_
#define PRIMITIVES_LAUNCH_H_

#include "primitives/gpuprims.h"

enum {
  GP_LAUNCH_RESIDENT = 1,  // cooperative; refused if the grid does not fit
  GP_LAUNCH_TWICE = 2,     // second_kernel follows, as one warp
  GP_LAUNCH_SHRINKS = 4,   // the blocks loop over the work, so a resident grid may be cut to fit
  GP_LAUNCH_OVERLAPS = 8,  // `kernel` begins with follow_previous_kernel()
  GP_LAUNCH_SECOND_OVERLAPS = 16,  // set by the host; second_kernel always begins so
  GP_LAUNCH_GRANTS = 32,           // scratch_argument is the start of a gp_grant
  GP_LAUNCH_NUMBERS = 64,          // with that: numbered scratch will do, and so will any grid
};

enum {
  GP_GRANTED_NUMBERS = 1,    // the answer to GP_LAUNCH_NUMBERS: the scratch is numbered
  GP_GRANTED_ZEROS = 2,      // or else: it must be left zero
  GP_GRANTED_RESIDENCE = 4,  // with either: the launch is cooperative
};

// What a kernel is told of the launch that it got. Numbered scratch is never cleared by the host,
// and serves the kernels of every release, so its form is part of the ABI too: the 64-bit word at
// byte 128 counts calls in its high half, and each one from byte 256 on has there the tag of the
// call that wrote it, which is the count plus one.
typedef struct {
  void *scratch;
  uint64_t scratch_bytes;  // if it is numbered, becomes the size of all of it
  uint32_t granted;
} gp_grant;

// A caller's kernel is a CUkernel, or else a CUfunction of the current context plus this.
enum { GP_FUNCTION_TAG = 1 };

typedef struct {
  const void *kernel;
  const void *second_kernel;  // takes the same arguments, or the first few
  void **arguments;
  void *scratch_argument;  // the pointer within the arguments that receives the scratch
  size_t scratch_bytes;    // zero on entry, and the kernels leave them so
  uint32_t blocks;
  uint32_t threads;
  uint32_t shared_bytes;
  uint32_t flags;
} gp_launch;

typedef struct {
  const void *address;
  size_t count, item_bytes, alignment;
} gp_array;

// What a kernel's handle stands for in one context.
typedef struct {
  uint64_t context;
  const void *handle, *function;
} gp_loaded_kernel;

// An array of a selection or of a call by key, besides `in` and `out`.
typedef struct {
  uint64_t role;
  const char *name;
  gp_array array;  // only the keys' count is read
  void *argument;
} gp_further_array;

// A list may be NULL, and has as many items as the count will say.
enum { GP_IS_KEYS = 1, GP_IS_LIST = 2, GP_IS_COUNT = 3 };

// A reduction or scan with options. Each `_argument` is a pointer among the launch's arguments.
typedef struct {
  const gpu_call *shape;  // NULL for a kernel of the caller's own; its types and op are not read
  const gpu_options *options;
  gpu_plan *plan;  // unless NULL, the call is only described
  void *in_argument, *out_argument, *init_argument, *offsets_argument;
  void *init_copy;  // receives an init in plain host memory, of the size of an item of `out`
  // Bit s says that the kernel has the code of gpu_scheme s. 0: the launch's flags have the scheme.
  uint64_t schemes;
  uint32_t *scheme_argument;
  gp_loaded_kernel *last_loaded;  // zero at first, and then the library's to read and write
  const gpu_view *view;           // NULL unless the call works along axes
  size_t workspace_bytes;         // the least to put in `plan`
  void *length_argument;
  const gp_further_array *further;  // up to three. Unless the first is keys, the call selects.
  size_t further_count;
} gp_launch_call;

// What to refuse a caller's launch for, and what to add to it.
typedef struct {
  size_t size;
  gp_array in, out;
  int32_t cuda_error;
  int32_t may_run_in_place;
  gp_launch_call call;
} gp_launch_checks;

#ifdef __cplusplus
extern "C" {
#endif

gpu_status gpu_internal_resident_blocks_in(const gp_launch *launch, gpu_stream stream,
                                           uint32_t *blocks);
// The same in stream 0, for programs that were compiled to call it.
gpu_status gpu_internal_resident_blocks(const gp_launch *launch, uint32_t *blocks);
// Sets *n to the number of its items.
gpu_status gpu_internal_check_view(gpu_primitive primitive, const gpu_view *view, size_t *n);
gpu_status gpu_internal_launch(const gp_launch *launch, const gp_launch_checks *checks,
                               gpu_stream stream);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_LAUNCH_H_
