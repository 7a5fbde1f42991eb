#include "schemes/table.h"

#include <algorithm>

#include "auto_table.h"
#include "scheme_list.cuh"

#define GP_ROW(name, constant) \
  {constant, #name, gpuprims::internal::launch_flags_of<gpuprims::name>()},

const gp_auto_row gp_auto_rows[] = {GP_AUTO_ROWS};
const size_t gp_auto_row_count = sizeof(gp_auto_rows) / sizeof(gp_auto_rows[0]);
const gp_scheme gp_schemes[] = {GP_FOR_EACH_SCHEME(GP_ROW)};
const size_t gp_scheme_count = sizeof(gp_schemes) / sizeof(gp_schemes[0]);
const gpu_scheme gp_default_scheme = GP_DEFAULT_SCHEME;
const gpu_scheme gp_highest_scheme = std::max({GP_ALL_SCHEMES});
