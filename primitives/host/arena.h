// Memory that is cleared once, ahead of the captures that take pieces of it. A capture could clear
// memory only by waiting for the device, or by adding a node to every replay.
#ifndef PRIMITIVES_HOST_ARENA_H_
#define PRIMITIVES_HOST_ARENA_H_

#include "primitives/host/context.h"

// Returns zeroed memory that lasts as long as the context, or NULL if that part has none to give.
void *gp_carve(gp_context *context, gp_arena_part part, size_t bytes);

#endif  // PRIMITIVES_HOST_ARENA_H_
