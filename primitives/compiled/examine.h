// Finds the mistakes in a caller's source, or else its facts. That needs no GPU.
#ifndef PRIMITIVES_COMPILED_EXAMINE_H_
#define PRIMITIVES_COMPILED_EXAMINE_H_

#include "primitives/compiled/facts.h"

gpu_status gp_examine(const char *source, gp_facts *facts);

#endif  // PRIMITIVES_COMPILED_EXAMINE_H_
