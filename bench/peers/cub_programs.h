// Steps of database and solver programs, done by CUB with iterators.
#ifndef BENCH_PEERS_CUB_PROGRAMS_H_
#define BENCH_PEERS_CUB_PROGRAMS_H_

#include "bench/harness/peer.h"

#ifdef __cplusplus
extern "C" {
#endif

// Counts and indices have 32 bits.
typedef enum {
  COUNT_BYTE,        // how many bytes of `in` are `cut`
  RANK_BYTE,         // the same as a running count
  WEIGH_SHORTS,      // the sum, in 64 bits, of the i16 of `in` times the u8 of `second`
  FILTER_BY_BYTES,   // the i32 of `in` whose u8 in `second` and in `keys` are both below `cut`
  FILTER_BY_SHORTS,  // the same for u16
  MASK_INDICES,      // the indices of the u8 mask `keys`
  SUM_BY_PAIR,       // sums of the f32 of `in`, by the i32 of `keys` and `second` as one key
  SPARSE_PRODUCT,    // see sparse_product.h
  PROGRAMS
} program;

cudaError_t cub_program(peer_call *call);

#ifdef __cplusplus
}
#endif

#endif  // BENCH_PEERS_CUB_PROGRAMS_H_
