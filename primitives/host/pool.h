// The library's own scratch for calls that are not being captured.
#ifndef PRIMITIVES_HOST_POOL_H_
#define PRIMITIVES_HOST_POOL_H_

#include "primitives/host/loan.h"

typedef struct gp_pool_block gp_pool_block;

// Other threads on the same stream wait from borrowing until returning, so that their launches
// cannot come between ours.
gpu_status gp_borrow_from_pool(gp_context *context, gp_need need, gpu_stream stream, gp_loan *loan);
gpu_status gp_return_to_pool(gp_pool_block *block, gpu_stream stream);

// Frees every block that no call is being queued with.
gpu_status gp_release_pool(gp_context *context);

#endif  // PRIMITIVES_HOST_POOL_H_
