#include "bench/harness/fail.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)fputs("bench: ", stderr);
  (void)vfprintf(stderr, format, arguments);
  (void)fputs("\n", stderr);
  va_end(arguments);
  exit(1);
}

void check_cuda(cudaError_t error) {
  if (error != cudaSuccess) die("CUDA failed: %s", cudaGetErrorString(error));
}

void *function_named(void *library, const char *name) {
  void *function = dlsym(library, name);
  if (!function) die("%s", dlerror());
  return function;
}
