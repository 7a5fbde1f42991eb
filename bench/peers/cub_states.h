// Several sums at once, of items that are plain structs, done by CUB.
#ifndef BENCH_PEERS_CUB_STATES_H_
#define BENCH_PEERS_CUB_STATES_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

// X(an item's numbers and their count, a state's numbers and their count)
#define FOR_EACH_WIDE_STATE(X) \
  X(float, 2, double, 2)       \
  X(int, 4, int, 4)            \
  X(float, 3, double, 3) X(int, 8, int, 8) X(float, 4, double, 7) X(double, 8, double, 8)

// `job` numbers the states above.
cudaError_t cub_reduce_states(peer_call *call);
cudaError_t cub_scan_states(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_CUB_STATES_H_
