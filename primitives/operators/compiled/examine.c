#include "primitives/operators/compiled/examine.h"

#include <stdlib.h>
#include <string.h>

#include "primitives/operators/compiled/nvrtc.h"

// The architecture is the same on every machine, as the facts choose the kernels and so the bits.
enum { OLDEST_ARCHITECTURE = 75 };

static const char probe[] = "#include \"primitives/operators/compiled/probe.cuh\"\n";
static const char source_alone[] = "namespace gp_user {\n#include \"source\"\n}\n";

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

// PTX lists a variable's bytes, except for the zeros at the variable's end.
static bool read_facts(const char *ptx, gp_facts *facts) {
  const char *name = strstr(ptx, "gp_probed_facts");
  char *next = name ? strchr(name, '{') : NULL;
  memset(facts, 0, sizeof(*facts));
  for (size_t i = 0; next && *next != '}' && i < sizeof(*facts); ++i)
    ((unsigned char *)facts)[i] = (unsigned char)strtoul(next + 1, &next, 10);
  return next && *next == '}';
}

// A function that was not inlined is taken to read memory.
static bool load_reads_memory(const char *ptx) {
  const char *line = strstr(ptx, ".entry gp_probe_load");
  while (line && !starts_with(line, "\n}")) {
    line += strspn(line, "\n\t ");
    const bool is_own = starts_with(line, "ld.param") || starts_with(line, "ld.local");
    if (starts_with(line, "call") || (starts_with(line, "ld.") && !is_own)) return true;
    line = strchr(line, '\n');
  }
  return false;
}

// The source's own errors come first, as they would lead to others in the library's code.
static gpu_status refuse(const char *source, const char *of_probe) {
  gp_compiled alone;
  gpu_status status =
      gp_run_nvrtc((gp_compilation){source_alone, source, NULL, OLDEST_ARCHITECTURE}, &alone);
  const char *required = alone.errors ? NULL : strstr(of_probe, "[[");  // see code.cuh
  if (status == GPU_OK && required) {
    status = GP_INVALID("%.*s", (int)strcspn(required + 2, "]"), required + 2);
  } else if (status == GPU_OK) {
    status = GP_INVALID("`source` does not compile:\n%s", alone.errors ?: of_probe);
  }
  gp_free_compiled(&alone);
  return status;
}

static gpu_status read_probe(const char *source, const gp_compiled *probed, gp_facts *facts) {
  if (probed->errors) return refuse(source, probed->errors);
  if (!read_facts(probed->ptx, facts))
    return GP_FAIL(GPU_ERROR_UNSUPPORTED, "this NVRTC's PTX has a form that is not known here");
  facts->load_reads_memory = load_reads_memory(probed->ptx);
  return GPU_OK;
}

gpu_status gp_examine(const char *source, gp_facts *facts) {
  gp_compiled probed;
  gpu_status status =
      gp_run_nvrtc((gp_compilation){probe, source, NULL, OLDEST_ARCHITECTURE}, &probed);
  if (status == GPU_OK) status = read_probe(source, &probed, facts);
  gp_free_compiled(&probed);
  return status;
}
