// The schemes of this build, for the host.
#ifndef SCHEMES_TABLE_H_
#define SCHEMES_TABLE_H_

#include <stdbool.h>

#include "primitives/gpuprims.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  gpu_scheme id;
  const char *name;
  uint32_t launch_flags;
  bool waits_for_all_blocks;
} gp_scheme;

extern const gp_scheme gp_schemes[];
extern const size_t gp_scheme_count;
extern const gpu_scheme gp_default_scheme;
extern const gpu_scheme gp_highest_scheme;  // of all that exist, built or not

#ifdef __cplusplus
}
#endif

#endif  // SCHEMES_TABLE_H_
