// CUB's selections, runs and calls by key, as a peer.
#ifndef BENCH_PEERS_CUB_KEYS_H_
#define BENCH_PEERS_CUB_KEYS_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  SELECT_BELOW,     // items below the cut
  SELECT_MASKED,    // items whose byte in the mask is set
  INDICES_BELOW,    // their indices alone
  INDICES_MASKED,   // likewise
  PARTITION_BELOW,  // CUB leaves the rest at the end of `out`, backwards
  UNIQUE,
  RUN_LENGTHS,
  SUM_BY_KEY,
  SCAN_BY_KEY,
  KEYS_JOBS
} keys_job;

// Does the keys_job in call->job. By `item_bytes`, items are u8, f32 or i64, and their keys are u8,
// i32 or i64. Masked items may have 16 bytes too. Indices and lengths have 64 bits.
cudaError_t cub_keys_job(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_CUB_KEYS_H_
