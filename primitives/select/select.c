// gpu_select.
#include "primitives/select/select.h"

#include "primitives/host/entry.h"
#include "primitives/host/plan.h"
#include "primitives/operators/types.h"
#include "primitives/select/kernels.h"
#include "primitives/select/layout.h"

enum { FIRST_CONDITION_BYTES = offsetof(gpu_condition, value) + sizeof(void *) };

typedef struct {
  gp_call call;
  gpu_condition condition;
  const void *in;
  void *out, *out_rest;
  int64_t *out_indices, *out_count;
  gp_select_sizes staged;
} selection;

#define ARGUMENT(call, field) ((call)->args.bytes + offsetof(gp_select_args, field))

static gp_buffer items_of(const selection *given, const char *name, const void *address,
                          void *argument) {
  return (gp_buffer){.name = name,
                     .address = address,
                     .count = given->staged.item ? given->call.shape.n : 0,
                     .item_bytes = given->staged.item,
                     .alignment = given->staged.alignment,
                     .argument = argument};
}

static void list_buffers(gp_call *call) {
  const selection *given = (const selection *)call;
  const gp_buffer *in = gp_add_buffer(call, items_of(given, "in", given->in, ARGUMENT(call, in)));
  gp_add_buffer(call, (gp_buffer){.name = "condition.tested",
                                  .address = given->condition.tested,
                                  .count = given->staged.tested ? call->shape.n : 0,
                                  .item_bytes = given->staged.tested,
                                  .argument = ARGUMENT(call, tested)});
  gp_add_value(call, "condition.value", given->condition.value);
  gp_add_list(call, items_of(given, "out", given->out, ARGUMENT(call, out)))->may_be = in;
  gp_add_list(call, items_of(given, "out_rest", given->out_rest, ARGUMENT(call, out_rest)));
  gp_add_list(call, (gp_buffer){.name = "out_indices",
                                .address = given->out_indices,
                                .item_bytes = sizeof(int64_t),
                                .argument = ARGUMENT(call, out_indices)});
  gp_add_count(call, given->out_count, ARGUMENT(call, out_count));
}

static void lay_out(gp_call *call, gp_device device, gp_sizes sizes) {
  (void)sizes;
  const selection *given = (const selection *)call;
  gp_select_args args =
      gp_lay_out_select(device, given->staged, call->shape.n, &call->options, &call->launch);
  args.compare = given->condition.compare;
  args.format = gp_format_of(given->condition.type);
  GP_SET_ARGS(call, args);
}

const gp_family gp_select = {GP_COMBINES_NOTHING,
                             .takes_length = true,
                             .counts_on_device = true,
                             .list_buffers = list_buffers,
                             .find_kernels = gp_select_kernels,
                             .lay_out = lay_out};

static gpu_status read_condition(selection *given, const gpu_condition *condition, size_t n) {
  gpu_condition *read = &given->condition;
  GP_TRY(gp_read_struct("condition", condition, FIRST_CONDITION_BYTES, read, sizeof(*read)));
  GP_TRY(gp_check_type("condition.type", read->type));
  if ((unsigned)read->compare > GPU_GE)
    return GP_INVALID("condition.compare is %d, which is no gpu_compare", (int)read->compare);
  given->call.shape = gp_shape(GPU_REDUCE, read->type, read->type, GPU_SUM, n, NULL);
  given->staged.tested = gp_types[read->type].bytes;
  return GPU_OK;
}

static gpu_status check_item_bytes(size_t item_bytes) {
  if (item_bytes >= 1 && item_bytes <= GP_SELECT_MOST_ITEM_BYTES) return GPU_OK;
  return GP_INVALID("`item_bytes` is %zu; it must be 1 to %d. For larger items, select indices",
                    item_bytes, GP_SELECT_MOST_ITEM_BYTES);
}

static void stage_items(selection *given, size_t item_bytes) {
  given->staged.item = (uint32_t)item_bytes;
  given->staged.alignment = (uint32_t)gp_min(item_bytes & -item_bytes, sizeof(uint64_t));
}

gpu_status gpu_select(const void *in, size_t item_bytes, void *out, void *out_rest,
                      int64_t *out_indices, int64_t *out_count, size_t n,
                      const gpu_condition *condition, const gpu_options *options,
                      gpu_stream stream) {
  selection given = {.call = {.family = &gp_select, .name = __func__},
                     .in = in,
                     .out = out,
                     .out_rest = out_rest,
                     .out_indices = out_indices,
                     .out_count = out_count};
  GP_TRY(read_condition(&given, condition, n));
  const bool wants_items = out || out_rest;
  const bool tests_items = in && given.condition.tested == in;
  if (in || wants_items) GP_TRY(check_item_bytes(item_bytes));
  if (tests_items && item_bytes != given.staged.tested) {
    return GP_INVALID(
        "condition.tested is `in`, but `item_bytes` is %zu and condition.type has %u; to test a "
        "field, give it an array of its own",
        item_bytes, given.staged.tested);
  }
  if (wants_items) stage_items(&given, item_bytes);
  given.staged.keeps_rest = out_rest != NULL;
  if (wants_items && tests_items) given.staged.tested = 0;
  return gp_run(&given.call, options, stream);
}

gpu_status gpu_select_describe(size_t item_bytes, size_t n, const gpu_condition *condition,
                               const gpu_options *options, gpu_plan *plan) {
  selection given = {.call.family = &gp_select};
  GP_TRY(read_condition(&given, condition, n));
  if (item_bytes > 0) GP_TRY(check_item_bytes(item_bytes));
  stage_items(&given, item_bytes);
  given.staged.keeps_rest = item_bytes > 0;  // the call that needs the most
  return gp_describe(&given.call, options, plan);
}
