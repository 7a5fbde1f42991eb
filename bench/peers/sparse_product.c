// cuSPARSE is loaded at run time, so that the benchmark builds without it.
#include "bench/peers/sparse_product.h"

#include <dlfcn.h>
#include <library_types.h>

#include "bench/harness/fail.h"

// These are the numbers of cuSPARSE's own constants.
enum { INDEX_32I = 2, BASE_ZERO = 0, NOT_TRANSPOSED = 0, DEFAULT_ALGORITHM = 0 };

static struct {
  void *library, *handle, *matrix, *vector, *product;
} cusparse;

#define CALL(name, types, ...) \
  check_cusparse(((int(*) types)function_named(cusparse.library, name))(__VA_ARGS__))
#define ON_PRODUCT(name, last)                                                                \
  CALL(name,                                                                                  \
       (void *, int, const float *, void *, void *, const float *, void *, int, int, void *), \
       cusparse.handle, NOT_TRANSPOSED, &(float){1}, cusparse.matrix, cusparse.vector,        \
       &(float){0}, cusparse.product, CUDA_R_32F, DEFAULT_ALGORITHM, last)

static void check_cusparse(int status) {
  if (status != 0) die("cuSPARSE failed, with status %d", status);
}

static void describe(peer_call *c) {
  if (cusparse.matrix) {
    CALL("cusparseDestroySpMat", (void *), cusparse.matrix);
    CALL("cusparseDestroyDnVec", (void *), cusparse.vector);
    CALL("cusparseDestroyDnVec", (void *), cusparse.product);
  }
  CALL("cusparseCreateCsr",
       (void **, int64_t, int64_t, int64_t, const void *, const void *, const void *, int, int, int,
        int),
       &cusparse.matrix, c->segments, c->segments, c->n, c->offsets, c->keys, c->in, INDEX_32I,
       INDEX_32I, BASE_ZERO, CUDA_R_32F);
  CALL("cusparseCreateDnVec", (void **, int64_t, const void *, int), &cusparse.vector, c->segments,
       c->second, CUDA_R_32F);
  CALL("cusparseCreateDnVec", (void **, int64_t, const void *, int), &cusparse.product, c->segments,
       c->out, CUDA_R_32F);
  ON_PRODUCT("cusparseSpMV_bufferSize", &c->scratch_bytes);
}

cudaError_t cusparse_product(peer_call *c) {
  if (!cusparse.library) cusparse.library = dlopen("libcusparse.so.12", RTLD_NOW);
  if (!cusparse.library) return cudaErrorNotSupported;
  if (!cusparse.handle) CALL("cusparseCreate", (void **), &cusparse.handle);
  if (c->scratch) {
    CALL("cusparseSetStream", (void *, cudaStream_t), cusparse.handle, c->stream);
    ON_PRODUCT("cusparseSpMV", c->scratch);
  } else {
    describe(c);
  }
  return cudaSuccess;
}
