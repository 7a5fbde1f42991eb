// cuBLAS is loaded at run time, so that the benchmark builds without it.
#include <dlfcn.h>
#include <gpuprims.h>

#include "bench/harness/fail.h"
#include "bench/peers/statistics.h"

enum { SCALARS_ON_HOST, SCALARS_ON_DEVICE };

// The pairs are for f32 and f64.
static struct {
  void *library, *handle;
  int (*create)(void **handle);
  int (*set_pointer_mode)(void *handle, int mode);
  int (*set_stream)(void *handle, cudaStream_t stream);
  int (*dot[2])(void *handle, int n, const void *x, int x_step, const void *y, int y_step,
                void *result);
  int (*norm[2])(void *handle, int n, const void *x, int step, void *result);
  int (*gemv)(void *handle, int transposes, int rows, int columns, const float *alpha,
              const void *matrix, int pitch, const void *x, int x_step, const float *beta, void *y,
              int y_step);
} cublas;

static void check_cublas(int status) {
  if (status != 0) die("cuBLAS failed, with status %d", status);
}

static bool load_cublas(void) {
  if (cublas.handle) return true;
  cublas.library = dlopen("libcublas.so.13", RTLD_NOW);
  if (!cublas.library) return false;
  cublas.create = function_named(cublas.library, "cublasCreate_v2");
  cublas.set_pointer_mode = function_named(cublas.library, "cublasSetPointerMode_v2");
  cublas.set_stream = function_named(cublas.library, "cublasSetStream_v2");
  cublas.dot[0] = function_named(cublas.library, "cublasSdot_v2");
  cublas.dot[1] = function_named(cublas.library, "cublasDdot_v2");
  cublas.norm[0] = function_named(cublas.library, "cublasSnrm2_v2");
  cublas.norm[1] = function_named(cublas.library, "cublasDnrm2_v2");
  cublas.gemv = function_named(cublas.library, "cublasSgemv_v2");
  check_cublas(cublas.create(&cublas.handle));
  return true;
}

cudaError_t cublas_statistic(peer_call *c) {
  if (c->in_type < GPU_F32 || (c->op != GPU_DOT && c->op != GPU_NORM) || !load_cublas())
    return cudaErrorNotSupported;
  if (!c->scratch) return cudaSuccess;
  const bool is_f64 = c->in_type == GPU_F64;
  check_cublas(cublas.set_stream(cublas.handle, c->stream));
  check_cublas(cublas.set_pointer_mode(cublas.handle, SCALARS_ON_DEVICE));
  check_cublas(c->op == GPU_DOT
                   ? cublas.dot[is_f64](cublas.handle, c->n, c->in, 1, c->second, 1, c->out)
                   : cublas.norm[is_f64](cublas.handle, c->n, c->in, 1, c->out));
  return cudaSuccess;
}

// cuBLAS takes matrices by columns, so it sees the transpose.
cudaError_t cublas_matrix_product(peer_call *c) {
  if (c->in_type != GPU_F32 || !load_cublas()) return cudaErrorNotSupported;
  if (!c->scratch) return cudaSuccess;
  const int columns = c->n / c->segments;
  check_cublas(cublas.set_stream(cublas.handle, c->stream));
  check_cublas(cublas.set_pointer_mode(cublas.handle, SCALARS_ON_HOST));
  check_cublas(cublas.gemv(cublas.handle, c->job, columns, c->segments, &(float){1}, c->in, columns,
                           c->second, 1, &(float){0}, c->out, 1));
  return cudaSuccess;
}
