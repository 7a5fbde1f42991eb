#include "bench/ranking.h"

#include <math.h>
#include <string.h>

// The leader stays until another is ahead by more than the noise.
static const double MARGIN = 1.025;

void add_times(standing *at_size, const timing *schemes, int count) {
  double best = INFINITY;
  for (int i = 0; i < count; ++i) best = fmin(best, schemes[i].microseconds);
  at_size->count = count;
  for (int i = 0; i < count; ++i) {
    at_size->names[i] = schemes[i].name;
    at_size->regrets[i] = fmax(at_size->regrets[i], schemes[i].microseconds / best);
  }
}

// A cooperative launch waits for other streams' work, which a default must never do.
static double regret_of(const standing *at_size, int scheme) {
  return strcmp(at_size->names[scheme], "cooperative") == 0 ? INFINITY : at_size->regrets[scheme];
}

// The best of those that are not yet ranked.
static int best_of(const standing *at_size, unsigned ranked) {
  int best = -1;
  for (int i = 0; i < at_size->count; ++i) {
    if (!(ranked >> i & 1) && (best < 0 || regret_of(at_size, i) < regret_of(at_size, best)))
      best = i;
  }
  return best;
}

void write_rows(FILE *table, const char *kind, const standing *sizes, int count) {
  int leader = -1;
  for (const standing *at = sizes; at < sizes + count; ++at) {
    const int best = best_of(at, 0);
    if (leader >= 0 && regret_of(at, leader) <= MARGIN * regret_of(at, best)) continue;
    leader = best;
    (void)fprintf(table, "%-10s %10zu ", kind, at == sizes ? 0 : (at[-1].bytes + at->bytes) / 2);
    unsigned ranked = 0;
    for (int next = best; next >= 0; next = best_of(at, ranked)) {
      (void)fprintf(table, " %s", at->names[next]);
      ranked |= 1U << next;
    }
    (void)fputc('\n', table);
  }
}
