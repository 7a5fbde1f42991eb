// This folder's families.
#ifndef PRIMITIVES_EXACT_EXACT_H_
#define PRIMITIVES_EXACT_EXACT_H_

#include "primitives/host/call.h"

extern const gp_family gp_exact_sum;

#endif  // PRIMITIVES_EXACT_EXACT_H_
