// Finds NVRTC on the user's machine.
#ifndef PRIMITIVES_OPERATORS_COMPILED_FIND_NVRTC_H_
#define PRIMITIVES_OPERATORS_COMPILED_FIND_NVRTC_H_

#include "primitives/gpuprims.h"

// Sets *library as dlopen() does, or says what to install.
gpu_status gp_open_nvrtc(void **library);

// Returns the version as CUDA_VERSION has it, or 0 if the library does not say.
int gp_nvrtc_version(void *library);

#endif  // PRIMITIVES_OPERATORS_COMPILED_FIND_NVRTC_H_
