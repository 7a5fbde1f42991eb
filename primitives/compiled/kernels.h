// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_COMPILED_KERNELS_H_
#define PRIMITIVES_COMPILED_KERNELS_H_

#ifdef __cplusplus
extern "C" {
#endif

// The second launch of any tiles, whatever their operator. NULL unless a built scheme has one.
const void *gp_clearing_kernel(void);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_COMPILED_KERNELS_H_
