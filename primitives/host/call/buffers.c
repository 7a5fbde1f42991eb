#include "primitives/host/call/buffers.h"

#include <assert.h>

#include "primitives/host/scratch/scratch.h"

_Static_assert((int)GP_MAX_BUFFERS <= (int)GP_HOST_RESULT_VALUES,
               "any buffer may be a host result");

gp_buffer *gp_add_buffer(gp_call *call, gp_buffer buffer) {
  assert(call->buffer_count < GP_MAX_BUFFERS);
  call->buffers[call->buffer_count] = buffer;
  return &call->buffers[call->buffer_count++];
}

gp_buffer *gp_add_input(gp_call *call) {
  return gp_add_buffer(call, (gp_buffer){.name = "in",
                                         .address = call->arrays.in,
                                         .count = call->facts.reads_array ? call->work.n : 0,
                                         .item_bytes = call->facts.item.bytes,
                                         .alignment = call->facts.item.alignment,
                                         .argument = (void *)&call->arrays.in});
}

gp_buffer *gp_add_second(gp_call *call) {
  if (!call->facts.takes_second || call->options.params) return NULL;
  return gp_add_buffer(call, (gp_buffer){.name = "options.second",
                                         .address = call->options.second,
                                         .count = call->work.n,
                                         .item_bytes = call->facts.item.bytes,
                                         .argument = (void *)&call->arrays.second});
}

gp_buffer *gp_add_init(gp_call *call) {
  call->carry.has_init = call->options.init;
  return gp_add_buffer(call, (gp_buffer){.name = "options.init",
                                         .address = call->options.init,
                                         .count = call->carry.has_init,
                                         .item_bytes = call->facts.init.bytes,
                                         .alignment = call->facts.init.alignment,
                                         .may_be_plain = !call->work.has_init_each,
                                         .argument = (void *)&call->carry.init,
                                         .copy = &call->init_copy});
}

void gp_allow_accumulating(const gp_call *call, const gp_buffer *init, gp_buffer *out) {
  if (call->work.has_init_each && !call->work.scans && call->facts.result_may_be_init)
    out->may_be = init;
}

gp_buffer *gp_add_output(gp_call *call, const char *name, size_t count) {
  return gp_add_buffer(call, (gp_buffer){.name = name,
                                         .address = call->arrays.out,
                                         .count = call->facts.writes_array ? count : 0,
                                         .item_bytes = call->facts.result.bytes,
                                         .alignment = call->facts.result.alignment,
                                         .is_written = true,
                                         .argument = (void *)&call->arrays.out});
}

gp_buffer *gp_add_indices(gp_call *call, const char *name, size_t count) {
  return gp_add_buffer(call, (gp_buffer){.name = name,
                                         .address = call->arrays.out_index,
                                         .count = count,
                                         .item_bytes = sizeof(int64_t),
                                         .is_written = true,
                                         .argument = (void *)&call->arrays.out_index});
}

gp_buffer *gp_add_list(gp_call *call, gp_buffer list) {
  list.count = list.address && call->work.n > 0;
  list.is_written = true;
  return gp_add_buffer(call, list);
}

void gp_add_count(gp_call *call, const void *count, void *argument) {
  gp_add_buffer(call, (gp_buffer){.name = "out_count",
                                  .address = count,
                                  .count = 1,
                                  .item_bytes = call->work.index_bytes,
                                  .is_written = true,
                                  .may_be_plain = true,
                                  .argument = argument});
}

void gp_add_optional_buffers(gp_call *call) {
  if (call->options.length) {
    gp_add_buffer(call, (gp_buffer){.name = "options.length",
                                    .address = call->options.length,
                                    .count = 1,
                                    .item_bytes = call->work.length_bytes,
                                    .argument = (void *)&call->carry.length});
  }
  const gpu_workspace *workspace = call->options.workspace;
  if (!workspace) return;
  gp_add_buffer(call, (gp_buffer){.name = "options.workspace",
                                  .address = workspace->memory,
                                  .count = workspace->bytes,
                                  .item_bytes = 1,
                                  .is_written = true,
                                  .is_scratch = true});
}

void gp_add_array_to_value(gp_call *call) {
  const gp_buffer *init = gp_add_init(call);
  gp_add_input(call);
  gp_add_second(call);
  gp_buffer *out = gp_add_output(call, "out", 1);
  out->may_be_plain = true;
  if (call->facts.result_may_be_init) out->may_be = init;
}

gp_buffer *gp_add_array_to_array(gp_call *call) {
  const gp_buffer *in = gp_add_input(call);
  gp_add_second(call);
  gp_add_init(call);
  gp_buffer *out = gp_add_output(call, "out", call->has_no_outputs ? 0 : call->work.n);
  out->may_be = in;
  return out;
}

static bool may_share(const gp_buffer *written, const gp_buffer *other) {
  // Plain host memory is copied before anything runs.
  if (other->copy && gp_is_plain(other)) return true;
  return (written->may_be == other || written->may_also_be == other) &&
         written->address == other->address && written->item_bytes == other->item_bytes;
}

static gpu_status check_overlaps(const gp_buffer *begin, const gp_buffer *end) {
  for (const gp_buffer *written = begin; written < end; ++written) {
    if (!written->is_written) continue;
    for (const gp_buffer *other = begin; other < end; ++other) {
      if (other != written && !may_share(written, other)) GP_TRY(gp_check_apart(written, other));
    }
  }
  return GPU_OK;
}

static bool is_host_result(const gp_buffer *buffer) {
  return buffer->is_written && gp_is_plain(buffer);
}

static gpu_status check_params(const gpu_options *options, gpu_stream stream) {
  gp_buffer params = {.name = "options.params",
                      .address = options->params,
                      .count = options->params_bytes,
                      .item_bytes = 1,
                      .may_be_plain = true};
  GP_TRY(gp_locate(&params, stream));
  if (params.kind != cudaMemoryTypeDevice) return GPU_OK;
  return GP_INVALID(
      "options.params is device memory; keep it on the host, and point from it to the device's");
}

// Blocks meet in scratch by atomics whose scope is one device, so a peer's memory will not do.
static gpu_status locate(const gp_call *call, gp_buffer *buffer) {
  GP_TRY(gp_locate(buffer, call->stream));
  if (!buffer->is_scratch || buffer->device == call->context->ordinal) return GPU_OK;
  return GP_INVALID("`%s` is on device %d, and the call runs on device %d; give each its own",
                    buffer->name, buffer->device, call->context->ordinal);
}

gpu_status gp_bind(gp_call *call) {
  if (call->options.params) GP_TRY(check_params(&call->options, call->stream));
  for (int i = 0; i < call->buffer_count; ++i) GP_TRY(locate(call, &call->buffers[i]));
  GP_TRY(check_overlaps(call->buffers, call->buffers + call->buffer_count));
  for (int i = 0; i < call->buffer_count; ++i) {
    const gp_buffer *buffer = &call->buffers[i];
    void *address = buffer->on_device;
    if (is_host_result(buffer)) {
      if (!call->host_result)
        GP_TRY(gp_borrow_host_result(call->context->home, call->stream, &call->host_result));
      address = gp_expect_host_result(call->host_result, buffer->item_bytes);
    } else if (gp_is_plain(buffer)) {
      memcpy(buffer->copy, buffer->address, buffer->item_bytes);
    }
    if (buffer->argument) memcpy(buffer->argument, (const void *)&address, sizeof(address));
  }
  return GPU_OK;
}

// Whether the caller could tell that the kernel is still ending.
static bool must_see_the_end(const gp_call *call) {
  for (int i = 0; i < call->buffer_count; ++i) {
    const gp_buffer *buffer = &call->buffers[i];
    if (buffer->is_written && buffer->count > 0 && !is_host_result(buffer)) return true;
  }
  return !call->context->shares_managed_memory;
}

gpu_status gp_deliver(const gp_call *call) {
  if (!call->host_result) return GPU_OK;
  GP_TRY(gp_wait_for_host_result(call->host_result, !must_see_the_end(call), call->stream));
  const gp_state *value = call->host_result->values;
  for (int i = 0; i < call->buffer_count; ++i) {
    const gp_buffer *buffer = &call->buffers[i];
    if (is_host_result(buffer)) memcpy((void *)buffer->address, value++, buffer->item_bytes);
  }
  return GPU_OK;
}
