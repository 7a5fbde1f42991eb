#include "bench/suites/suites.h"

#include <stdio.h>
#include <string.h>

// clang-format off
#define FOR_EACH_SUITE(X)                                                                  \
  X(sizes) X(types) X(axes) X(widths) X(views) X(ordered_views) X(conversions)             \
  X(segments) X(rows) X(exact) X(statistics) X(select) X(keys) X(functors) X(compiled)     \
  X(fresh) X(states) X(programs) X(pairs) X(in_kernel) X(other)
// clang-format on

#define DECLARE(name) extern const suite suite_##name;
#define ADDRESS(name) &suite_##name,
FOR_EACH_SUITE(DECLARE)
static const suite *const suites[] = {FOR_EACH_SUITE(ADDRESS)};

enum { SUITE_COUNT = sizeof(suites) / sizeof(suites[0]) };

bool is_suite(const char *name) {
  for (int i = 0; i < SUITE_COUNT; ++i) {
    if (strcmp(name, suites[i]->name) == 0) return true;
  }
  return false;
}

size_t list_points(const filter *wanted, point *points) {
  listing list = {.wanted = wanted, .points = points};
  for (int i = 0; i < SUITE_COUNT; ++i) {
    list.of = suites[i];
    if (!wanted->suite || strcmp(wanted->suite, list.of->name) == 0) list.of->list(&list);
  }
  return list.count;
}

void print_suites(void) {
  for (int i = 0; i < SUITE_COUNT; ++i)
    printf("  %-17s %s  %s\n", i == 0 ? "--suite=NAME" : "", suites[i]->name, suites[i]->help);
}
