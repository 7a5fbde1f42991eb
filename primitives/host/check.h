// Which types, operators and options go together.
#ifndef PRIMITIVES_HOST_CHECK_H_
#define PRIMITIVES_HOST_CHECK_H_

#include "primitives/host/call.h"

// Refuses whatever is wrong with the shape and options, settles the family, and lists the buffers.
// gp_leave_program(call->program) follows when the call is over, whatever the status.
gpu_status gp_check(gp_call *call, const gpu_options *options);

gpu_status gp_check_type(const char *name, gpu_type type);
gpu_status gp_check_count(size_t n, size_t most);

// For a gp_family. The last is for one with no operator, which refuses every flag in its own words.
bool gp_has_no_items(const gp_call *call);
gpu_status gp_check_combines_nothing(const gp_call *call);
#define GP_COMBINES_NOTHING .flags = UINT32_MAX, .check = gp_check_combines_nothing

// The steps of gp_check(), for calls that have no gpu_type.
gpu_status gp_read_options(gp_call *call, const gpu_options *options);
gpu_status gp_check_for_family(gp_call *call, uint32_t flags_taken);

#endif  // PRIMITIVES_HOST_CHECK_H_
