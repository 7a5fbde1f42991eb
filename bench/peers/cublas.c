// cuBLAS is loaded at run time, so that the benchmark builds without it.
#include <dlfcn.h>
#include <gpuprims.h>

#include "bench/harness/fail.h"
#include "bench/peers/statistics.h"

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

static bool load_cublas(void) {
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

cudaError_t cublas_statistic(peer_call *c) {
  if (c->in_type < GPU_F32 || (c->op != GPU_DOT && c->op != GPU_NORM) || !load_cublas())
    return cudaErrorNotSupported;
  if (!c->scratch) return cudaSuccess;
  const bool is_f64 = c->in_type == GPU_F64;
  check_cublas(cublas.set_stream(cublas.handle, c->stream));
  check_cublas(c->op == GPU_DOT
                   ? cublas.dot[is_f64](cublas.handle, c->n, c->in, 1, c->second, 1, c->out)
                   : cublas.norm[is_f64](cublas.handle, c->n, c->in, 1, c->out));
  return cudaSuccess;
}
