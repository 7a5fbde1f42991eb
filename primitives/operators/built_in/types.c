#include "primitives/operators/built_in/types.h"

#include "catalog_list.h"

#define TYPE(constant, kind, bytes, precision) [constant] = {#constant, kind, bytes, precision},
const gp_type gp_types[] = {GP_FOR_EACH_TYPE(TYPE)};
const size_t gp_type_count = sizeof(gp_types) / sizeof(gp_types[0]);

#define OPERATOR(constant, result, traits) [constant] = {#constant, result, traits},
const gp_operator gp_operators[] = {GP_FOR_EACH_OPERATOR(OPERATOR)};
const size_t gp_operator_count = sizeof(gp_operators) / sizeof(gp_operators[0]);

bool gp_widens(gpu_type from, gpu_type to) {
  if (gp_is_float(from) != gp_is_float(to)) return false;
  if (gp_is_float(from)) return gp_types[to].bytes == 2 * gp_types[from].bytes;
  return gp_types[to].bytes > gp_types[from].bytes && gp_types[to].bytes >= 4;
}
