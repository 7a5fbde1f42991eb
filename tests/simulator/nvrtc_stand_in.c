// NVRTC, for the simulator. The real one still compiles everything, but the machine code that comes
// back is replaced by what went in, as three strings: see runtime_libraries.c.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include <dlfcn.h>
#include <nvrtc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

enum { TEXT, SOURCE, KERNEL, PIECES };

// The library has one program at a time in a thread, and keeps these until it is done with that.
static _Thread_local const char *pieces[PIECES];

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames) {
  pieces[TEXT] = src;
  pieces[SOURCE] = headers[0];
  return REAL(nvrtcCreateProgram)(prog, src, name, numHeaders, headers, includeNames);
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram prog, const char *const name_expression) {
  pieces[KERNEL] = name_expression;
  return REAL(nvrtcAddNameExpression)(prog, name_expression);
}

// Good code has no table of addresses, which would slow each launch.
static bool has_good_code(nvrtcProgram prog) {
  static const char table[] = ".nv.constant4";
  size_t bytes = 0;
  char *code = REAL(nvrtcGetCUBINSize)(prog, &bytes) || bytes == 0 ? NULL : malloc(bytes);
  const bool is_good = code && REAL(nvrtcGetCUBIN)(prog, code) == NVRTC_SUCCESS &&
                       !memmem(code, bytes, table, sizeof(table));
  free(code);
  return is_good;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet) {
  if (!has_good_code(prog)) return NVRTC_ERROR_INTERNAL_ERROR;
  *cubinSizeRet = 0;
  for (int i = 0; i < PIECES; ++i) *cubinSizeRet += strlen(pieces[i]) + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin) {
  (void)prog;
  for (int i = 0; i < PIECES; ++i) cubin = stpcpy(cubin, pieces[i]) + 1;
  return NVRTC_SUCCESS;
}
