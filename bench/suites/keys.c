// Selections, and calls on runs of keys: two suites of one form.
#include <stdio.h>

#include "bench/harness/suite.h"
#include "bench/suites/jobs/keys.h"
#include "bench/suites/measure_keys.h"

static const char *const variants[KEYS_JOBS] = {
    [SELECT_BELOW] = "compare",        [SELECT_MASKED] = "mask",        [INDICES_BELOW] = "indices",
    [INDICES_MASKED] = "mask-indices", [PARTITION_BELOW] = "with-rest", [UNIQUE] = "unique",
    [RUN_LENGTHS] = "run-lengths",     [SUM_BY_KEY] = "by-key",         [SCAN_BY_KEY] = "by-key"};

typedef struct {
  const char *name;
  double density;
} data;

// The first of each is the one for every size. Runs have geometric lengths of about these means.
static const data shares[] = {{"50%", 0.5}, {"1%", 0.01}, {"10%", 0.1}, {"99%", 0.99}};
static const data runs[] = {{"4", 0.25}, {"1", 0.95}, {"100", 0.01}, {"100000", 1e-5}};

enum { KINDS_OF_DATA = 4, USUAL_ITEMS = 1 << 26 };

static void add(listing *list, keys_job job, int item_bytes, int kind, size_t n, style how) {
  const data *of = job < UNIQUE ? &shares[kind] : &runs[kind];
  const bool has_only_keys = job == UNIQUE || job == RUN_LENGTHS;
  const int type = (int)(has_only_keys ? key_type_of : item_type_of)(item_bytes);
  point p = point_of(job == SCAN_BY_KEY ? GPU_SCAN_INCLUSIVE : GPU_REDUCE, type, type, GPU_SUM, n);
  p.variant = item_bytes == 16 ? "mask-pairs" : variants[job];
  p.job = (int)job;
  p.item_bytes = item_bytes;
  p.density = of->density;
  p.style = how;
  p.every_scheme = how == COLD && n == USUAL_ITEMS;
  (void)snprintf(p.view_name, sizeof(p.view_name), "%s", of->name);
  add_point(list, p);
}

static void list_job(listing *list, keys_job job, int item_bytes) {
  const size_t wanted = list->wanted->n;
  for (int kind = 1; kind < KINDS_OF_DATA; ++kind)
    add(list, job, item_bytes, kind, wanted ? wanted : USUAL_ITEMS, COLD);
  for (style how = COLD; how <= GRAPH; how += GRAPH - COLD) {
    for (size_t n = wanted ? wanted : 1 << 10; n <= (wanted ? wanted : 1 << 28); n *= 4)
      add(list, job, item_bytes, 0, n, how);
  }
}

static void list_jobs(listing *list, keys_job first, keys_job end) {
  for (keys_job job = first; job < end; ++job) {
    list_job(list, job, 1);
    if (job == INDICES_MASKED) continue;  // it has no items
    list_job(list, job, 4);
    list_job(list, job, 8);
    if (job == SELECT_MASKED) list_job(list, job, 16);
  }
}

static void list_select(listing *list) { list_jobs(list, SELECT_BELOW, UNIQUE); }
static void list_keys(listing *list) { list_jobs(list, UNIQUE, KEYS_JOBS); }

const suite suite_select = {"select", "gpu_select, by a comparison or a mask", list_select,
                            measure_keys, false};
const suite suite_keys = {"keys", "gpu_runs, and sums and scans by key", list_keys, measure_keys,
                          false};
