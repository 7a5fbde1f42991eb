#include "primitives/operators/compiled/nvrtc.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "embedded_headers.h"
#include "primitives/operators/compiled/find_nvrtc.h"

// What is used of nvrtc.h, which the library builds without. Each function returns 0 or an error.
typedef struct nvrtc_program *nvrtc_program;
enum { INVALID_OPTION = 5, COMPILATION_ERROR = 6, FIRST_VERSION_WITH_CACHE = 12090 };

typedef struct {
  int (*get_size)(nvrtc_program program, size_t *bytes);
  int (*get)(nvrtc_program program, char *to);
} product;

static struct {
  int (*create)(nvrtc_program *program, const char *text, const char *name, int header_count,
                const char *const *headers, const char *const *header_names);
  int (*instantiate)(nvrtc_program program, const char *expression);
  int (*compile)(nvrtc_program program, int option_count, const char *const *options);
  int (*get_symbol)(nvrtc_program program, const char *expression, const char **symbol);
  int (*destroy)(nvrtc_program *program);
  const char *(*describe)(int error);
  product log, ptx, code;
  int version;
} nvrtc;

static gpu_status find_functions(void) {
  const struct {
    const char *name;
    void **function;
  } wanted[] = {
      {"nvrtcCreateProgram", (void **)&nvrtc.create},
      {"nvrtcAddNameExpression", (void **)&nvrtc.instantiate},
      {"nvrtcCompileProgram", (void **)&nvrtc.compile},
      {"nvrtcGetLoweredName", (void **)&nvrtc.get_symbol},
      {"nvrtcDestroyProgram", (void **)&nvrtc.destroy},
      {"nvrtcGetErrorString", (void **)&nvrtc.describe},
      {"nvrtcGetProgramLogSize", (void **)&nvrtc.log.get_size},
      {"nvrtcGetProgramLog", (void **)&nvrtc.log.get},
      {"nvrtcGetPTXSize", (void **)&nvrtc.ptx.get_size},
      {"nvrtcGetPTX", (void **)&nvrtc.ptx.get},
      {"nvrtcGetCUBINSize", (void **)&nvrtc.code.get_size},
      {"nvrtcGetCUBIN", (void **)&nvrtc.code.get},
  };
  void *library = NULL;
  GP_TRY(gp_open_nvrtc(&library));
  nvrtc.version = gp_nvrtc_version(library);
  for (size_t i = 0; i < sizeof(wanted) / sizeof(wanted[0]); ++i) {
    *wanted[i].function = dlsym(library, wanted[i].name);
    if (!*wanted[i].function)
      return GP_FAIL(GPU_ERROR_UNSUPPORTED, "what was loaded is not NVRTC: %s", dlerror());
  }
  return GPU_OK;
}

// A failure is not remembered, so that a program can mend its cause.
static gpu_status load(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static bool is_loaded;
  pthread_mutex_lock(&lock);
  const gpu_status status = is_loaded ? GPU_OK : find_functions();
  is_loaded = status == GPU_OK;
  pthread_mutex_unlock(&lock);
  return status;
}

static gpu_status from_nvrtc(int error) {
  return error ? GP_FAIL(GPU_ERROR_CUDA, "NVRTC failed: %s", nvrtc.describe(error)) : GPU_OK;
}

static gpu_status copy_out(nvrtc_program program, product wanted, char **copy) {
  size_t bytes = 0;
  GP_TRY(from_nvrtc(wanted.get_size(program, &bytes)));
  *copy = calloc(bytes + 1, 1);
  return *copy ? from_nvrtc(wanted.get(program, *copy)) : GP_OUT_OF_HOST_MEMORY;
}

static gpu_status compile(nvrtc_program program, gp_compilation job, gp_compiled *made) {
  char architecture[32];
  (void)snprintf(architecture, sizeof(architecture), "-arch=sm_%d", job.architecture);
  const char *const options[] = {
      architecture,
      "-std=c++20",  // for designated initializers
      "-default-device",
      // Position-independent code makes each constexpr a variable, and a table of their addresses
      // slows a launch.
      "-Xptxas=-pic=false",
      "-fmad=false",  // as in the library's own kernels
      "-no-source-include",
      "-include=primitives/operators/compiled/standard.cuh",
      "-w",
      "-diag-error=117,940",  // a function returns no value
      "-no-cache",            // stays last
  };
  // NVRTC's cache starts the driver. A program may examine a source and then fork, or set
  // CUDA_VISIBLE_DEVICES. So only kernels use the cache, as the driver is running by then.
  const bool avoids_cache = !job.kernel && nvrtc.version >= FIRST_VERSION_WITH_CACHE;
  const int option_count = (int)(sizeof(options) / sizeof(options[0])) - !avoids_cache;
  if (job.kernel) GP_TRY(from_nvrtc(nvrtc.instantiate(program, job.kernel)));
  const int error = nvrtc.compile(program, option_count, options);
  if (error == COMPILATION_ERROR) return copy_out(program, nvrtc.log, &made->errors);
  if (error == INVALID_OPTION) {
    return GP_FAIL(GPU_ERROR_UNSUPPORTED,
                   "this NVRTC cannot compile for sm_%d; install a newer one", job.architecture);
  }
  GP_TRY(from_nvrtc(error));
  GP_TRY(copy_out(program, nvrtc.ptx, &made->ptx));
  if (!job.kernel) return GPU_OK;

  const char *symbol = NULL;
  GP_TRY(from_nvrtc(nvrtc.get_symbol(program, job.kernel, &symbol)));
  made->kernel = strdup(symbol);
  return made->kernel ? copy_out(program, nvrtc.code, &made->code) : GP_OUT_OF_HOST_MEMORY;
}

// standard.cuh and halves.cuh have their contents.
// clang-format off
#define FOR_EACH_STANDARD_HEADER(X)                                     \
  X("float.h", "") X("limits.h", "") X("math.h", "") X("stdbool.h", "") \
  X("stddef.h", "") X("stdint.h", "") X("stdlib.h", "") X("string.h", "") \
  X("cuda_bf16.h", "") X("cuda_fp16.h", "")
// clang-format on
#define FOR_EACH_HEADER(X) FOR_EACH_STANDARD_HEADER(X) GP_FOR_EACH_EMBEDDED_HEADER(X)
#define NAME(name, text) name,
#define TEXT(name, text) text,

gpu_status gp_run_nvrtc(gp_compilation job, gp_compiled *made) {
  *made = (gp_compiled){0};
  GP_TRY(load());
  const char *const names[] = {"source", FOR_EACH_HEADER(NAME)};
  const char *const texts[] = {job.source, FOR_EACH_HEADER(TEXT)};
  nvrtc_program program = NULL;
  GP_TRY(from_nvrtc(nvrtc.create(&program, job.text, "gpuprims", sizeof(names) / sizeof(names[0]),
                                 texts, names)));
  const gpu_status status = compile(program, job, made);
  (void)nvrtc.destroy(&program);
  return status;
}

void gp_free_compiled(gp_compiled *made) {
  free(made->errors);
  free(made->ptx);
  free(made->code);
  free(made->kernel);
}
