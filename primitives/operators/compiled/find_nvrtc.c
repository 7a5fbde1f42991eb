#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for secure_getenv
#include "primitives/operators/compiled/find_nvrtc.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "primitives/host/cuda/error.h"

// The kernels' source needs 12.4. An older NVRTC would report its errors as the user's.
enum { MAJOR = CUDART_VERSION / 1000, OLDEST_VERSION = 12040 };

static _Thread_local int passed_over;  // is the version of the last NVRTC that was too old

int gp_nvrtc_version(void *library) {
  int (*get_version)(int *major, int *minor) = NULL;
  *(void **)&get_version = dlsym(library, "nvrtcVersion");
  int major = 0;
  int minor = 0;
  return get_version && get_version(&major, &minor) == 0 ? 1000 * major + 10 * minor : 0;
}

// A library that has no version is no NVRTC, which the caller finds out.
static void *open_if_new_enough(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  const int version = library ? gp_nvrtc_version(library) : 0;
  if (version == 0 || version >= OLDEST_VERSION) return library;
  passed_over = version;
  (void)dlclose(library);
  return NULL;
}

static gpu_status refuse_old(void) {
  return GP_FAIL(
      GPU_ERROR_UNSUPPORTED,
      "compiling an operator needs NVRTC 12.4 or later, and only %d.%d was found; install "
      "a newer one, and set GPUPRIMS_NVRTC to its path",
      passed_over / 1000, passed_over % 1000 / 10);
}

// The folders within a prefix are a toolkit's, conda's and pip's.
#define FOLDERS "{lib64,lib,lib/python3*/*-packages/nvidia/*/lib}"

// A symbolic link's own folder counts, since a virtual environment is made of such links.
static const char *program_prefix(char path[PATH_MAX]) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system passes a pointer so
  const char *program = (const char *)getauxval(AT_EXECFN);
  if (!program || getauxval(AT_SECURE)) return NULL;
  const char *name = strrchr(program, '/');
  if (!name || name - program < 3 || strncmp(name - 3, "bin", 3) != 0) return NULL;
  (void)snprintf(path, PATH_MAX, "%.*s/..", (int)(name - program), program);
  return path;
}

// Opens the first file NAME.so.MAJOR* in `folders` that loads. `folders` is a pattern.
static void *open_matching(const char *prefix, const char *folders, const char *name,
                           char opened[PATH_MAX]) {
  glob_t found = {0};
  void *library = NULL;
  (void)snprintf(opened, PATH_MAX, "%s/%s/%s.so.%d*", prefix, folders, name, MAJOR);
  (void)glob(opened, GLOB_BRACE, NULL, &found);
  for (size_t i = 0; !library && i < found.gl_pathc; ++i) {
    (void)snprintf(opened, PATH_MAX, "%s", found.gl_pathv[i]);
    library = open_if_new_enough(opened);
  }
  globfree(&found);
  return library;
}

// NVRTC asks the loader for its built-ins library by name, and not every build of NVRTC looks
// beside itself.
static void *with_builtins(void *library, char path[PATH_MAX]) {
  char builtins[PATH_MAX];
  char *name = strrchr(path, '/');
  if (!library || !name) return library;
  *name = '\0';
  (void)open_matching(path, ".", "libnvrtc-builtins", builtins);
  return library;
}

static void *open_in(const char *prefix, const char *folders) {
  char path[PATH_MAX];
  if (!prefix || !*prefix) return NULL;
  return with_builtins(open_matching(prefix, folders, "libnvrtc", path), path);
}

static gpu_status open_chosen(const char *chosen, void **library) {
  char path[PATH_MAX];
  (void)snprintf(path, sizeof(path), "%s", chosen);
  *library = open_in(chosen, "{.," FOLDERS "}") ?: with_builtins(open_if_new_enough(path), path);
  if (*library) return GPU_OK;
  if (passed_over) return refuse_old();
  return GP_FAIL(
      GPU_ERROR_UNSUPPORTED,
      "GPUPRIMS_NVRTC is neither libnvrtc.so.%d nor its folder (%s); correct or unset it", MAJOR,
      dlerror());
}

gpu_status gp_open_nvrtc(void **library) {
  passed_over = 0;
  const char *chosen = secure_getenv("GPUPRIMS_NVRTC");
  if (chosen && *chosen) return open_chosen(chosen, library);

  char name[32];
  char of_program[PATH_MAX];
  (void)snprintf(name, sizeof(name), "libnvrtc.so.%d", MAJOR);
  const char *const prefixes[] = {secure_getenv("VIRTUAL_ENV"), secure_getenv("CONDA_PREFIX"),
                                  program_prefix(of_program),   secure_getenv("CUDA_PATH"),
                                  secure_getenv("CUDA_HOME"),   "/usr/{local/cuda*,local,.}"};
  *library = open_if_new_enough(name);
  for (size_t i = 0; !*library && i < sizeof(prefixes) / sizeof(prefixes[0]); ++i)
    *library = open_in(prefixes[i], FOLDERS);
  if (!*library) *library = open_in(secure_getenv("HOME"), ".local/" FOLDERS);
  if (*library) return GPU_OK;
  if (passed_over) return refuse_old();
  return GP_FAIL(
      GPU_ERROR_UNSUPPORTED,
      "compiling an operator needs NVRTC, and %s was not found; install the CUDA Toolkit "
      "%d, conda's cuda-nvrtc or pip's nvidia-cuda-nvrtc%s, or set GPUPRIMS_NVRTC to its "
      "path",
      name, MAJOR, MAJOR == 12 ? "-cu12" : "");
}
