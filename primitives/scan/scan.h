// This folder's families.
#ifndef PRIMITIVES_SCAN_SCAN_H_
#define PRIMITIVES_SCAN_SCAN_H_

#include "primitives/host/call.h"

extern const gp_family gp_scan;

#endif  // PRIMITIVES_SCAN_SCAN_H_
