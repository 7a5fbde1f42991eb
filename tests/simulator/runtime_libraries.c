// The driver's libraries, each of one kernel from nvrtc_stand_in.c. The host's compiler builds that
// for the simulator, which is slow, and so not before its first launch.
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/simulator/runtime.h"

struct CUlib_st {
  struct CUfunc_st function;
  char *text, *source, *kernel;
  CUlibrary previous;  // none is freed, so that a late launch can be told
};

static pthread_mutex_t libraries_lock = PTHREAD_MUTEX_INITIALIZER;

// Tests run among their runfiles.
__attribute__((constructor)) static void choose_the_stand_in(void) {
  setenv("GPUPRIMS_NVRTC", "tests/simulator/libnvrtc_stand_in.so", true);
}

static char *take_string(const char **strings) {
  char *copy = strdup(*strings);
  if (!copy) abort();
  *strings += strlen(copy) + 1;
  return copy;
}

CUresult sim_load_library(CUlibrary *library, const void *code, CUjit_option *jit_options,
                          void **jit_values, unsigned jit_count, CUlibraryOption *options,
                          void **values, unsigned count) {
  static CUlibrary latest;
  const char *strings = code;
  CUlibrary made = calloc(1, sizeof(*made));
  if (!made) abort();
  made->function.ptx_version = 90;
  made->function.library = made;
  made->text = take_string(&strings);
  made->source = take_string(&strings);
  made->kernel = take_string(&strings);
  pthread_mutex_lock(&libraries_lock);
  made->previous = latest;
  *library = latest = made;
  pthread_mutex_unlock(&libraries_lock);
  SIM_COUNT(library_loads);
  return (CUresult)sim_refuse_beside_capture();
}

CUresult sim_unload_library(CUlibrary library) {
  SIM_COUNT(library_unloads);
  library->function.is_unloaded = true;
  if (sim_refuse_beside_capture()) abort();  // it would ruin the capture, and nothing reports that
  return CUDA_SUCCESS;
}

CUresult sim_get_kernel(CUkernel *kernel, CUlibrary library, const char *name) {
  *kernel = (CUkernel)&library->function;
  return CUDA_SUCCESS;
}

static FILE *create(const char *folder, const char *name) {
  char path[2 * PATH_MAX];
  (void)snprintf(path, sizeof(path), "%s/%s", folder, name);
  FILE *file = fopen(path, "w");
  if (!file) abort();
  return file;
}

static void write_files(CUlibrary library, const char *folder) {
  FILE *source = create(folder, "source");
  FILE *text = create(folder, "kernel.cc");
  (void)fputs(library->source, source);
  (void)fprintf(text, "%sextern \"C\" const void *kernel() { return kernel_address(%s); }\n",
                library->text, library->kernel);
  if (fclose(source) != 0 || fclose(text) != 0) abort();
}

static sim_kernel build(CUlibrary library) {
  char folder[PATH_MAX];
  char line[4 * PATH_MAX];
  (void)snprintf(folder, sizeof(folder), "%s/kernelXXXXXX", getenv("TEST_TMPDIR"));
  if (!mkdtemp(folder)) abort();
  write_files(library, folder);
  (void)snprintf(line, sizeof(line),
                 "g++ -std=c++17 -shared -fPIC -w -fsanitize=address,alignment -fno-exceptions "
                 "-fno-sanitize-recover=all -fno-strict-aliasing -fno-gnu-unique -Wl,-Bsymbolic "
                 "-I. -Ischemes/list -I../gpuprims_cuda/include -DSIM_AT_RUN_TIME "
                 "'-DGPUPRIMS_OTHER_PLATFORM=\"tests/simulator/platform.h\"' "
                 "-include math.h -include float.h -I'%s' '%s/kernel.cc' -o '%s/kernel.so'",
                 folder, folder, folder);
  if (system(line) != 0) abort();  // NOLINT(bugprone-command-processor)
  (void)snprintf(line, sizeof(line), "%s/kernel.so", folder);
  void *object = dlopen(line, RTLD_NOW);
  if (!object) abort();
  return *((const sim_kernel *(*)(void))dlsym(object, "kernel"))();
}

void sim_build_if_new(CUfunction function) {
  if (!function->library) return;
  pthread_mutex_lock(&libraries_lock);
  if (!function->kernel.function) function->kernel = build(function->library);
  pthread_mutex_unlock(&libraries_lock);
}
