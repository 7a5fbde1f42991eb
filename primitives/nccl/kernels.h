// Between this folder's C and its CUDA.
#ifndef PRIMITIVES_NCCL_KERNELS_H_
#define PRIMITIVES_NCCL_KERNELS_H_

#include "primitives/device/arguments.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each rank's record in an exchange is its partial, and then a 64-bit mark with this number in each
// byte.
enum { GP_ARRIVAL_MARK = 0x5a };

typedef struct {
  gp_grid grid;    // is here only for its length_bytes
  gp_carry carry;  // is here only for its length
  uint64_t *records;
  uint32_t ranks, record_words;
  unsigned char *out;  // the call's results
  uint64_t results;
  uint32_t result_bytes, number_bytes;  // a result may be several numbers
  bool *has_failed;                     // is set to true or false, unless the pointer is NULL
} gp_exchange_args;

// One block ends the exchange. The block spoils the results if a record never came, and clears all
// the records.
const void *gp_exchange_kernel(void);

#ifdef __cplusplus
}
#endif

#endif  // PRIMITIVES_NCCL_KERNELS_H_
