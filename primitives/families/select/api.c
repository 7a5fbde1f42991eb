// gpu_select. A call's request is a `selection`, and its in_type is that of what is tested.
#include "primitives/families/families.h"
#include "primitives/families/flagged_tiling.h"
#include "primitives/families/select/layout.h"
#include "primitives/operators/built_in/types.h"

gp_kernel_finder gp_select_kernels;

enum { FIRST_CONDITION_BYTES = offsetof(gpu_condition, value) + sizeof(void *) };

typedef struct {
  gp_select_arrays arrays;
  gpu_condition condition;  // is all zero if the CUDA header brings a predicate
  gp_select_sizes staged;
} selection;

#define ARGUMENT(field) GP_ARGUMENT(call, gp_select_args, field)

static gp_buffer items_of(const gp_call *call, const char *name, const void *address,
                          void *argument) {
  const selection *given = call->request;
  return (gp_buffer){.name = name,
                     .address = address,
                     .count = given->staged.item ? call->work.n : 0,
                     .item_bytes = given->staged.item,
                     .alignment = given->staged.alignment,
                     .argument = argument};
}

static void list_buffers(gp_call *call) {
  const selection *given = call->request;
  gp_buffer *in = gp_add_buffer(call, items_of(call, "in", given->arrays.in, ARGUMENT(in)));
  if (given->arrays.loads_items) in->count = 0;
  gp_add_buffer(call, (gp_buffer){.name = "condition.tested",
                                  .address = given->condition.tested,
                                  .count = given->staged.tested ? call->work.n : 0,
                                  .item_bytes = given->staged.tested,
                                  .argument = ARGUMENT(tested)});
  gp_add_buffer(call, (gp_buffer){.name = "condition.value",
                                  .address = given->condition.value,
                                  .count = given->condition.value ? 1 : 0,
                                  .item_bytes = call->facts.item.bytes,
                                  .may_be_plain = true,
                                  .argument = ARGUMENT(value),
                                  .copy = ARGUMENT(value_copy)});
  gp_add_list(call, items_of(call, "out", given->arrays.out, ARGUMENT(out)))->may_be = in;
  gp_add_list(call, items_of(call, "out_rest", given->arrays.out_rest, ARGUMENT(out_rest)));
  gp_add_list(call, (gp_buffer){.name = "out_indices",
                                .address = given->arrays.out_indices,
                                .item_bytes = call->work.index_bytes,
                                .argument = ARGUMENT(out_indices)});
  gp_add_count(call, given->arrays.out_count, ARGUMENT(out_count));
}

static gp_variant lay_out(gp_call *call) {
  const selection *given = call->request;
  gp_select_args args = gp_lay_out_select(&call->work, given->staged, &call->launch);
  args.compare = given->condition.compare;
  args.format = gp_format_of(given->condition.type);
  GP_SET_ARGS(call, args);
  const bool writes_only_bytes =
      gp_selects_only_bytes(given->staged.item, given->arrays.out_rest, given->arrays.out_indices);
  return gp_flagged_variant(&args.flagged, given->staged.tests_bytes && writes_only_bytes);
}

static const gp_family selecting = {
    .takes_length = true,
    .takes_index_type = true,
    .combines_nothing = true,
    .auto_kind = GP_AUTO_SEGMENTS,
    .kernels = &(const gp_kernel_sources){.built_in = gp_select_kernels},
    .list_buffers = list_buffers,
    .lay_out = lay_out};

static gpu_status submit(gp_call *call, const selection *given) {
  call->family = &selecting;
  call->request = given;
  return gp_submit(call);
}

static gpu_status read_condition(selection *given, const gpu_condition *condition) {
  gpu_condition *read = &given->condition;
  GP_TRY(gp_read_struct("condition", condition, FIRST_CONDITION_BYTES, read, sizeof(*read)));
  GP_TRY(gp_check_type("condition.type", read->type));
  if ((unsigned)read->compare > GPU_GE)
    return GP_INVALID("condition.compare is %d, which is no gpu_compare", (int)read->compare);
  given->staged.tested = gp_types[read->type].bytes;
  given->staged.tests_bytes = given->staged.tested == 1;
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
                      void *out_indices, void *out_count, size_t n, const gpu_condition *condition,
                      const gpu_options *options, gpu_stream stream) {
  selection given = {.arrays = {in, out, out_rest, out_indices, out_count, false, false, false},
                     .staged.keeps_rest = out_rest != NULL};
  GP_TRY(read_condition(&given, condition));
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
  if (wants_items && tests_items) given.staged.tested = 0;
  gp_call call = gp_call_on_items(__func__, given.condition.type, n, options, stream);
  return submit(&call, &given);
}

gpu_status gpu_select_describe(size_t item_bytes, size_t n, const gpu_condition *condition,
                               const gpu_options *options, gpu_plan *plan) {
  // A call that keeps the rest needs the most scratch.
  selection given = {.staged.keeps_rest = item_bytes > 0};
  GP_TRY(read_condition(&given, condition));
  if (item_bytes > 0) GP_TRY(check_item_bytes(item_bytes));
  stage_items(&given, item_bytes);
  gp_call call = gp_call_on_items(__func__, given.condition.type, n, options, NULL);
  gp_only_describe(&call, plan);
  return submit(&call, &given);
}

gpu_status gpu_internal_select(gp_template *test, gp_select_arrays arrays, size_t n) {
  selection given = {.arrays = arrays, .staged.keeps_rest = arrays.out_rest || arrays.stores_rest};
  given.staged.takes_index = arrays.takes_index;
  given.staged.item = test->facts.item.bytes;
  given.staged.alignment = test->facts.item.alignment;
  gp_call call = gp_call_of_template(test, n);
  return submit(&call, &given);
}
