// A peer is another library's way to do a job. Every peer is one function of this form. CUB takes
// minutes to compile, so this file includes nothing of gpuprims, whose changes would rebuild it.
#ifndef BENCH_HARNESS_PEER_H_
#define BENCH_HARNESS_PEER_H_

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

// These have the numbers of gpu_type and gpu_op, which never change.
enum {
  PEER_I8,
  PEER_U8,
  PEER_I16,
  PEER_U16,
  PEER_I32,
  PEER_U32,
  PEER_I64,
  PEER_U64,
  PEER_F16,
  PEER_BF16,
  PEER_F32,
  PEER_F64
};
enum { PEER_SUM, PEER_PROD, PEER_MIN, PEER_MAX, PEER_AND, PEER_OR, PEER_XOR };

typedef struct peer_call peer_call;

// Queues the call. While `scratch` is NULL, it only sets `scratch_bytes`. It returns
// cudaErrorNotSupported if the peer has no such call.
typedef cudaError_t (*peer_function)(peer_call *call);

// Each peer's header says which fields it reads.
struct peer_call {
  int job;  // for a function that does several
  int in_type, out_type, op;
  int item_bytes;
  int cut;  // a selection's threshold
  bool exclusive;
  int n;  // 32-bit lengths are CUB's faster form
  int segments;
  const void *in, *second;
  const int32_t *offsets;  // segments + 1 of them
  const void *keys;        // each item's key, its segment, or its byte of a mask
  void *out, *out_keys;
  void *out_index;  // indices or lengths
  int64_t *out_count;
  void *scratch;
  size_t scratch_bytes;
  cudaStream_t stream;
  // A peer that leaves its results in the scratch, in a layout of its own, sets this function. It
  // moves them to `out` and `out_index`, and is not timed.
  peer_function convert;
};

#endif  // BENCH_HARNESS_PEER_H_
