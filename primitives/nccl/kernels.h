// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_NCCL_KERNELS_H_
#define PRIMITIVES_NCCL_KERNELS_H_

#include "primitives/device/arguments.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each rank's record in an exchange is its partial, and then a 64-bit mark with this in each byte.
enum { GP_ARRIVAL_MARK = 0x5a };

typedef struct {
  gp_grid grid;    // only for its length_bytes
  gp_carry carry;  // only for its length
  uint64_t *records;
  uint32_t ranks, record_words;
  unsigned char *out;  // the call's results
  uint64_t results;
  uint32_t result_bytes, number_bytes;  // a result may be several numbers
  bool *has_failed;                     // unless NULL, it is set either way
} gp_exchange_args;

// One block ends the exchange. It spoils the results if a record never came, and clears them all.
const void *gp_exchange_kernel(void);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_NCCL_KERNELS_H_
