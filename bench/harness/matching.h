// Contests in which every contender must write the very bytes that one peer does.
#ifndef BENCH_HARNESS_MATCHING_H_
#define BENCH_HARNESS_MATCHING_H_

#include "bench/harness/contest.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  peer_call call;  // Every contender writes to this call's outputs.
  size_t out_bytes, key_bytes, index_bytes;
  peer_call right;  // has outputs of its own
} matching;

// Gives both calls their outputs. Returns false if the device lacks the memory.
bool give_outputs(matching *job);

// Holds the contest, with the outputs of the peer `model` as the right ones.
void hold_matching_contest(contest *c, matching *job, const contender *model, result *measured);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_HARNESS_MATCHING_H_
