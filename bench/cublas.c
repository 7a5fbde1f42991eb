// cuBLAS is loaded at run time, so that the benchmark builds without it.
#include <dlfcn.h>

#include "bench/fail.h"
#include "bench/statistics_peers.h"

enum { RESULTS_ON_DEVICE = 1 };

// The pairs are for f32 and f64.
static struct {
  void *library, *handle;
  int (*create)(void **handle);
  int (*set_pointer_mode)(void *handle, int mode);
  int (*set_stream)(void *handle, cudaStream_t stream);
  int (*dot[2])(void *handle, int n, const void *x, int x_step, const void *y, int y_step,
                void *result);
  int (*norm[2])(void *handle, int n, const void *x, int step, void *result);
} cublas;

static void *function_named(const char *name) {
  void *function = dlsym(cublas.library, name);
  if (!function) die("cuBLAS has no %s", name);
  return function;
}

static void check_cublas(int status) {
  if (status != 0) die("cuBLAS failed, with status %d", status);
}

bool cublas_serves(const peer_call *call) {
  if (call->op != GPU_DOT && call->op != GPU_NORM) return false;
  if (cublas.handle) return true;
  cublas.library = dlopen("libcublas.so.13", RTLD_NOW);
  if (!cublas.library) return false;
  cublas.create = function_named("cublasCreate_v2");
  cublas.set_pointer_mode = function_named("cublasSetPointerMode_v2");
  cublas.set_stream = function_named("cublasSetStream_v2");
  cublas.dot[0] = function_named("cublasSdot_v2");
  cublas.dot[1] = function_named("cublasDdot_v2");
  cublas.norm[0] = function_named("cublasSnrm2_v2");
  cublas.norm[1] = function_named("cublasDnrm2_v2");
  check_cublas(cublas.create(&cublas.handle));
  check_cublas(cublas.set_pointer_mode(cublas.handle, RESULTS_ON_DEVICE));
  return true;
}

void queue_cublas(void *call, cudaStream_t stream) {
  const peer_call *c = call;
  const bool is_f64 = c->type == GPU_F64;
  check_cublas(cublas.set_stream(cublas.handle, stream));
  check_cublas(c->op == GPU_DOT
                   ? cublas.dot[is_f64](cublas.handle, c->n, c->in, 1, c->second, 1, c->state)
                   : cublas.norm[is_f64](cublas.handle, c->n, c->in, 1, c->state));
}
