// What a suite is. A new one is a file in suites/, and its name in suites/suites.c.
#ifndef BENCH_HARNESS_SUITE_H_
#define BENCH_HARNESS_SUITE_H_

#include "bench/harness/point.h"

enum { ANY = -1 };

// From the command line. ANY, 0 and NULL leave the choice to the suite.
typedef struct {
  const char *suite;
  int primitive, type, op, style;
  size_t n;
  uint64_t seed;  // of the points that are drawn at random
} filter;

typedef struct listing listing;

typedef struct {
  const char *name, *help;
  void (*list)(listing *list);
  bool (*measure)(const point *at, result *measured);
  bool has_statistics;
} suite;

struct listing {
  const filter *wanted;
  const suite *of;
  point *points;  // NULL: they are only counted
  size_t count;
};

static inline int chosen(int wanted, int usual) { return wanted == ANY ? usual : wanted; }

// Unless the filter, or the library, has no such point.
void add_point(listing *list, point p);

#endif  // BENCH_HARNESS_SUITE_H_
