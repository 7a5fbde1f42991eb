// cuBLAS is loaded at run time, so that the benchmark builds without it.
#include <dlfcn.h>

#include "bench/fail.h"
#include "bench/statistics_peers.h"

enum { RESULTS_ON_DEVICE = 1 };

static void *library;
static void *handle;

static void *function_named(const char *name) {
  void *function = dlsym(library, name);
  if (!function) die("cuBLAS has no %s", name);
  return function;
}

#define CALL(name, ...)                                        \
  do {                                                         \
    static int (*function)();                                  \
    if (!function) function = (int (*)())function_named(name); \
    if (function(__VA_ARGS__) != 0) die("%s failed", name);    \
  } while (0)

bool cublas_serves(const peer_call *call) {
  if (call->op != GPU_DOT && call->op != GPU_NORM) return false;
  if (!library) library = dlopen("libcublas.so.13", RTLD_NOW);
  if (library && !handle) {
    CALL("cublasCreate_v2", &handle);
    CALL("cublasSetPointerMode_v2", handle, RESULTS_ON_DEVICE);
  }
  return library;
}

void queue_cublas(void *call, cudaStream_t stream) {
  const peer_call *c = call;
  CALL("cublasSetStream_v2", handle, stream);
  if (c->op == GPU_DOT && c->type == GPU_F32)
    CALL("cublasSdot_v2", handle, c->n, c->in, 1, c->second, 1, c->state);
  if (c->op == GPU_DOT && c->type == GPU_F64)
    CALL("cublasDdot_v2", handle, c->n, c->in, 1, c->second, 1, c->state);
  if (c->op == GPU_NORM && c->type == GPU_F32)
    CALL("cublasSnrm2_v2", handle, c->n, c->in, 1, c->state);
  if (c->op == GPU_NORM && c->type == GPU_F64)
    CALL("cublasDnrm2_v2", handle, c->n, c->in, 1, c->state);
}
