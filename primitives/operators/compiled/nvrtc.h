// Runs NVRTC on the library's own headers, which are embedded, and a caller's source.
#ifndef PRIMITIVES_OPERATORS_COMPILED_NVRTC_H_
#define PRIMITIVES_OPERATORS_COMPILED_NVRTC_H_

#include "primitives/host/cuda/error.h"

typedef struct {
  const char *text;    // the file to compile
  const char *source;  // is what the text includes as "source"
  const char *kernel;  // NULL, or a template to instantiate
  int architecture;    // 90 for sm_90
} gp_compilation;

// A compilation without errors has PTX and machine code. One with errors has only their text.
typedef struct {
  char *errors, *ptx, *code;
  char *kernel;  // is the kernel's symbol in the code
} gp_compiled;

// Errors in the text do not make this function fail. gp_free_compiled() follows, whatever the
// status.
gpu_status gp_run_nvrtc(gp_compilation job, gp_compiled *made);
void gp_free_compiled(gp_compiled *made);

#endif  // PRIMITIVES_OPERATORS_COMPILED_NVRTC_H_
