// Finds the mistakes in a caller's source, or else the source's facts. Examining needs no GPU.
#ifndef PRIMITIVES_OPERATORS_COMPILED_EXAMINE_H_
#define PRIMITIVES_OPERATORS_COMPILED_EXAMINE_H_

#include "primitives/operators/compiled/facts.h"

gpu_status gp_examine(const char *source, gp_facts *facts);

#endif  // PRIMITIVES_OPERATORS_COMPILED_EXAMINE_H_
