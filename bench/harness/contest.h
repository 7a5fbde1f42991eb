// The one measuring loop. A suite enters contenders, which are ways to do a point's job. Each is
// checked just as it will be timed, and then all are timed in turns.
#ifndef BENCH_HARNESS_CONTEST_H_
#define BENCH_HARNESS_CONTEST_H_

#include "bench/harness/peer.h"
#include "bench/harness/timing.h"

typedef struct {
  const char *name;
  task direct;          // queues one call
  task styled;          // queues it in the point's style, which may be as a graph
  bool has_no_result;   // so that it goes unchecked
  bool moves_scratch;   // so that each capture of it is timed, in every style of graph
  bool is_dispensable;  // so that a wrong result leaves it untimed, and does not end the program

  gpu_status (*run)(const shim_call *call);  // set by enter_ours()
  shim_call ours;
  peer_function function;  // set by enter_peer()
  peer_call peer;

  size_t host_bytes;  // of the result, if the style brings it to the host
  uint64_t on_host;
} contender;

// Contenders point into their contest, so it must not be copied.
typedef struct {
  const point *at;
  size_t moved_bytes;  // by any contender, at the least
  copy yardstick;      // is from the input, and gives the floor unless its size is 0
  // Spoils the outputs, calls run_once(), and judges the results.
  bool (*is_right)(void *job, contender *checked);
  void *job;
  int count;
  contender contenders[MAX_CONTENDERS];  // the first is ours, under the default scheme
} contest;

contender *enter(contest *c, const char *name, task direct);

// Enters a call by shim_run(). The caller may put another function in its `run`.
contender *enter_ours(contest *c, const char *name, const shim_call *call);

// Enters the peer if it has such a call, with scratch that is allocated outside the timing. Returns
// false if the device lacks the memory.
bool enter_peer(contest *c, const char *name, peer_function function, const peer_call *call);

// Leaves the contender's results in its outputs, on the device.
void run_once(contender *checked);

void hold_contest(contest *c, result *measured);

// Starts a new context when a new series of graphs begins, so that each series fits in the first
// part of the library's arena, as most programs' graphs do. This may free all device memory.
void renew_arena_for_new_series(const point *at);

#endif  // BENCH_HARNESS_CONTEST_H_
