// The schemes of this build, for the host.
#ifndef SCHEMES_TABLE_H_
#define SCHEMES_TABLE_H_

#include "primitives/gpuprims.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  gpu_scheme id;
  const char *name;
  uint32_t launch_flags;
} gp_scheme;

typedef enum { GP_AUTO_REDUCE, GP_AUTO_ARG_REDUCE, GP_AUTO_SCAN, GP_AUTO_SEGMENTS } gp_auto_kind;

enum { GP_MOST_SCHEMES = 8 };

// Each kind's rows rise from 0, and each row names every scheme that exists.
typedef struct {
  gp_auto_kind kind;
  uint64_t from_bytes;
  gpu_scheme fastest_first[GP_MOST_SCHEMES];
} gp_auto_row;

extern const gp_auto_row gp_auto_rows[];
extern const size_t gp_auto_row_count;
extern const gp_scheme gp_schemes[];
extern const size_t gp_scheme_count;
extern const gpu_scheme gp_default_scheme;
extern const gpu_scheme gp_highest_scheme;  // of all that exist, built or not

#ifdef __cplusplus
}
#endif

#endif  // SCHEMES_TABLE_H_
