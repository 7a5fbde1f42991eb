// The memory that a call reads and writes: listing it, checking it, and handing it to the kernel.
#ifndef PRIMITIVES_HOST_CALL_BUFFERS_H_
#define PRIMITIVES_HOST_CALL_BUFFERS_H_

#include "primitives/host/call/call.h"

// Each of these returns the call's own entry, which the family may adjust. Inputs come first.
gp_buffer *gp_add_buffer(gp_call *call, gp_buffer buffer);
gp_buffer *gp_add_input(gp_call *call);
gp_buffer *gp_add_second(gp_call *call);  // returns NULL if the call has no second input
gp_buffer *gp_add_init(gp_call *call);
gp_buffer *gp_add_output(gp_call *call, const char *name, size_t count);
gp_buffer *gp_add_indices(gp_call *call, const char *name, size_t count);

// Lets a reduction's `out` be its `init`, if that has a value for each result.
void gp_allow_accumulating(const gp_call *call, const gp_buffer *init, gp_buffer *out);

// A *list* is an output that may be NULL, and whose length only the device knows. So only a list's
// first item can be checked. The count receives the list's length.
gp_buffer *gp_add_list(gp_call *call, gp_buffer list);
void gp_add_count(gp_call *call, const void *count, void *argument);

// The next two functions add `in`, `second`, `init` and `out`. A single result may be plain host
// memory, or `init` itself. An array of results may be `in`, and its buffer is returned.
void gp_add_array_to_value(gp_call *call);
gp_buffer *gp_add_array_to_array(gp_call *call);

// Adds options.length and options.workspace, which every family treats alike.
void gp_add_optional_buffers(gp_call *call);

// Refuses a planned call's memory that cannot serve, and puts the other addresses in the arguments.
gpu_status gp_bind(gp_call *call);

// Waits for a queued call if it has outputs in plain host memory, and writes those outputs.
gpu_status gp_deliver(const gp_call *call);

#endif  // PRIMITIVES_HOST_CALL_BUFFERS_H_
