// What calls by key offer to other folders.
#ifndef PRIMITIVES_KEYS_KEYS_H_
#define PRIMITIVES_KEYS_KEYS_H_

#include "primitives/host/call.h"

// After gp_read_shape(), gives the call its family by key.
gpu_status gp_make_keyed(gp_call *call);

#endif  // PRIMITIVES_KEYS_KEYS_H_
