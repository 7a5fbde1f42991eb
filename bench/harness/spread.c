#include "bench/harness/spread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORST_SHOWN = 5 };

typedef enum { REDUCTIONS, SCANS_IN_ORDER, PERMUTED_SCANS, UNCOUNTED } group;

// The items of a repeating view take longer to work on than its few bytes take to move.
static group group_of(const point *at) {
  if (strcmp(at->suite, "views") != 0 || at->variant == view_kind_names[REPEATING])
    return UNCOUNTED;
  if (!is_scan(&at->call)) return REDUCTIONS;
  return strstr(at->variant, view_kind_names[PERMUTED]) ? PERMUTED_SCANS : SCANS_IN_ORDER;
}

static int by_group_and_time(const void *first, const void *second) {
  const outcome *a = first;
  const outcome *b = second;
  const int apart = (int)group_of(a->at) - (int)group_of(b->at);
  return apart ? apart : (a->over_floor > b->over_floor) - (a->over_floor < b->over_floor);
}

static void print_group(const outcome *sorted, size_t count) {
  static const char *const names[] = {"reductions", "scans of dense and sliced views",
                                      "scans of permuted views"};
  printf("\n%zu %s, times the floor: median %.2f, 90th percentile %.2f. The worst:\n", count,
         names[group_of(sorted->at)], sorted[count / 2].over_floor,
         sorted[count * 9 / 10].over_floor);
  for (size_t shown = 0; shown < count && shown < WORST_SHOWN; ++shown) {
    const size_t i = count - 1 - shown;
    const gpu_call *call = &sorted[i].at->call;
    printf("%8.2f  %s %s>%s %s %s\n", sorted[i].over_floor, primitive_names[listed_primitive(call)],
           number_types[call->in_type].name, number_types[call->out_type].name,
           number_ops[call->op].name, sorted[i].at->view_name);
  }
}

void print_spread(outcome *outcomes, size_t count) {
  qsort(outcomes, count, sizeof(*outcomes), by_group_and_time);
  for (size_t first = 0, end = 0; first < count && group_of(outcomes[first].at) != UNCOUNTED;
       first = end) {
    while (end < count && group_of(outcomes[end].at) == group_of(outcomes[first].at)) ++end;
    print_group(outcomes + first, end - first);
  }
}
