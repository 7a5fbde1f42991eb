// Refuses a call whose operator, options and family do not go together.
#ifndef PRIMITIVES_HOST_CALL_CHECK_H_
#define PRIMITIVES_HOST_CALL_CHECK_H_

#include "primitives/host/call/call.h"

// Checks the call, settles its family, and lists its buffers. gp_end_call() follows, whatever the
// status.
gpu_status gp_check(gp_call *call);
void gp_end_call(gp_call *call);

// Takes gp_check()'s first step early, for an entry point whose family depends on the options.
gpu_status gp_read_options(gp_call *call);

gpu_status gp_check_count(size_t n, size_t most);

// A family may use this function as its has_no_outputs.
bool gp_has_no_items(const gp_call *call);

#endif  // PRIMITIVES_HOST_CALL_CHECK_H_
