// The memory that a call reads and writes: listing it, checking it, and handing it to the kernel.
#ifndef PRIMITIVES_HOST_BUFFERS_H_
#define PRIMITIVES_HOST_BUFFERS_H_

#include "primitives/host/call.h"

// Each returns the call's own entry, which the family may adjust. Inputs come first.
gp_buffer *gp_add_buffer(gp_call *call, gp_buffer buffer);
gp_buffer *gp_add_input(gp_call *call);
gp_buffer *gp_add_second(gp_call *call);  // NULL if the call has none
gp_buffer *gp_add_init(gp_call *call);
gp_buffer *gp_add_value(gp_call *call, const char *name, const void *value);  // in place of `init`
gp_buffer *gp_add_output(gp_call *call, const char *name, size_t count);
gp_buffer *gp_add_indices(gp_call *call, const char *name, size_t count);
void gp_add_length(gp_call *call, void *argument);
void gp_add_workspace(gp_call *call);

// An output that may be NULL, and whose length only the device knows, so that only its first item
// can be checked. Then that length.
gp_buffer *gp_add_list(gp_call *call, gp_buffer list);
void gp_add_count(gp_call *call, const int64_t *count, void *argument);

// The usual lists: `in`, `second`, `init` and `out`. One value may be plain host memory, or `init`
// itself, and an array may be `in`.
void gp_add_array_to_value(gp_call *call);
gp_buffer *gp_add_array_to_array(gp_call *call);  // returns `out`

// For a planned call. Refuses memory that cannot serve, and puts the rest in the arguments.
// gp_unbind() follows, whatever the status.
gpu_status gp_bind(gp_call *call, gpu_stream stream);
void gp_unbind(gp_call *call);

// Waits for a queued call if it has outputs in plain host memory, and writes those.
gpu_status gp_deliver(const gp_call *call, gpu_stream stream);

#endif  // PRIMITIVES_HOST_BUFFERS_H_
