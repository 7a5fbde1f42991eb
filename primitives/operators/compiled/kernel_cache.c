#include "primitives/operators/compiled/kernel_cache.h"

#include <stdio.h>
#include <stdlib.h>

#include "primitives/host/cuda/driver.h"
#include "primitives/operators/compiled/nvrtc.h"

enum { REMEMBERED_DEVICES = 16 };

typedef struct gp_cached_kernel {
  struct gp_cached_kernel *next;
  gp_wanted_kernel wanted;
  int architecture;

  // `lock` guards the other fields. It is held while compiling, so that other threads wait for the
  // kernel.
  pthread_mutex_t lock;
  CUlibrary library;
  CUkernel handle;  // is NULL until the kernel has compiled
  gp_kept_function loaded[REMEMBERED_DEVICES];
} gp_cached_kernel;

static bool is_for(const gp_cached_kernel *kernel, gp_wanted_kernel wanted, int architecture) {
  return kernel->wanted.kernel_set == wanted.kernel_set &&
         kernel->wanted.variant == wanted.variant && kernel->wanted.input == wanted.input &&
         kernel->architecture == architecture;
}

static gp_cached_kernel *find_or_add(gp_kernel_cache *cache, gp_wanted_kernel wanted,
                                     int architecture) {
  pthread_mutex_lock(&cache->lock);
  gp_cached_kernel *kernel = cache->first;
  while (kernel && !is_for(kernel, wanted, architecture)) kernel = kernel->next;
  gp_cached_kernel *added = kernel ? NULL : malloc(sizeof(*added));
  if (added) {
    *added = (gp_cached_kernel){.next = cache->first,
                                .wanted = wanted,
                                .architecture = architecture,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    cache->first = kernel = added;
  }
  pthread_mutex_unlock(&cache->lock);
  return kernel;
}

static gpu_status load(gp_cached_kernel *kernel, const gp_compiled *made) {
  if (made->errors) {
    return GP_INVALID("the operator's source does not compile for sm_%d:\n%s", kernel->architecture,
                      made->errors);
  }
  const char *doing = "loading a compiled kernel";
  if (!kernel->library) {
    GP_TRY(gp_from_driver(
        gp_driver.load_library(&kernel->library, made->code, NULL, NULL, 0, NULL, NULL, 0), doing));
  }
  return gp_from_driver(gp_driver.get_kernel(&kernel->handle, kernel->library, made->kernel),
                        doing);
}

// The assertion is for a source whose types differ between architectures.
static gpu_status compile_and_load(const gp_kernel_cache *cache, gp_cached_kernel *kernel) {
  const gp_wanted_kernel *wanted = &kernel->wanted;
  const gp_operator_facts *types = &cache->facts->for_planner;
  char text[1024];
  (void)snprintf(
      text, sizeof(text),
      "#include \"%s\"\n"
      "#include \"schemes/built.cuh\"\n"
      "#include \"primitives/operators/compiled/code.cuh\"\n"
      "using namespace gpuprims::internal;\n"
      "using gp_op = compiled_op<gp_code, %d>;\n"
      "static_assert(gp_code::gp_has_sizes<%u, %u, %u, %u>, \"its types changed size\");\n",
      wanted->header, wanted->input, types->item.bytes, types->init.bytes, types->result.bytes,
      cache->facts->params_bytes);
  char name[256];
  (void)snprintf(name, sizeof(name), "%s::kernel_for<built_schemes, gp_op, %d>()",
                 wanted->kernel_set, wanted->variant);
  gp_compiled made;
  gpu_status status =
      gp_run_nvrtc((gp_compilation){text, cache->source, name, kernel->architecture}, &made);
  if (status == GPU_OK) status = load(kernel, &made);
  gp_free_compiled(&made);
  return status;
}

static gpu_status look_up(const gp_kernel_cache *cache, gp_cached_kernel *kernel,
                          const gp_context *context, gp_function *function) {
  if (!kernel->handle) {
    const enum cudaStreamCaptureMode mode = gp_relax_capture();
    const gpu_status status = compile_and_load(cache, kernel);
    gp_restore_capture(mode);
    GP_TRY(status);
  }
  return gp_look_up_lasting(context, &kernel->loaded[context->ordinal % REMEMBERED_DEVICES],
                            kernel->handle, function);
}

gpu_status gp_load_kernel(gp_kernel_cache *cache, gp_wanted_kernel wanted,
                          const gp_context *context, gp_function *function) {
  gp_cached_kernel *kernel = find_or_add(cache, wanted, 10 * context->major + context->minor);
  if (!kernel) return GP_OUT_OF_HOST_MEMORY;
  pthread_mutex_lock(&kernel->lock);
  const gpu_status status = look_up(cache, kernel, context, function);
  pthread_mutex_unlock(&kernel->lock);
  return status;
}

static void unload(CUlibrary library) {
  const enum cudaStreamCaptureMode mode = gp_relax_capture();
  (void)gp_driver.unload_library(library);
  gp_restore_capture(mode);
}

void gp_unload_kernels(gp_kernel_cache *cache) {
  for (gp_cached_kernel *kernel = cache->first, *next; kernel; kernel = next) {
    next = kernel->next;
    if (kernel->library) unload(kernel->library);
    free(kernel);
  }
}
