// Runs NVRTC on the library's own headers, which are embedded, and a caller's source.
#ifndef PRIMITIVES_COMPILED_NVRTC_H_
#define PRIMITIVES_COMPILED_NVRTC_H_

#include "primitives/host/error.h"

typedef struct {
  const char *text;    // the file to compile
  const char *source;  // what that includes as "source"
  const char *kernel;  // NULL, or a template to instantiate
  int architecture;    // 90 for sm_90
} gp_compilation;

// Without errors it has PTX and machine code. With them it has only their text.
typedef struct {
  char *errors, *ptx, *code;
  char *kernel;  // its symbol in the code
} gp_compiled;

// Errors in the text are no failure of this. gp_free_compiled() follows, whatever the status.
gpu_status gp_run_nvrtc(gp_compilation job, gp_compiled *made);
void gp_free_compiled(gp_compiled *made);

#endif  // PRIMITIVES_COMPILED_NVRTC_H_
