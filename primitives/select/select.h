// This folder's family.
#ifndef PRIMITIVES_SELECT_SELECT_H_
#define PRIMITIVES_SELECT_SELECT_H_

#include "primitives/host/call.h"

extern const gp_family gp_select;

#endif  // PRIMITIVES_SELECT_SELECT_H_
