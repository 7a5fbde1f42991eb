// What a layout is told of a call. A layout divides the call into parts and sizes its launch. The
// parts fix the result's bits, so docs/api.md says what they may depend on.
#ifndef PRIMITIVES_HOST_CALL_WORK_H_
#define PRIMITIVES_HOST_CALL_WORK_H_

#include "primitives/device/sizes.h"

typedef struct {
  gp_device device;
  gp_sizes sizes;
  uint64_t n;             // the items, or their capacity if there is a length on the device
  uint32_t length_bytes;  // are the bytes of a length on the device, or 0
  uint32_t index_bytes;   // are those of options.index_type
  bool scans, finds_index, is_exclusive, is_reverse, has_init_each;
  bool has_carry;  // The call goes on from `init` or from other shards, or passes a total on.
} gp_work;

#endif  // PRIMITIVES_HOST_CALL_WORK_H_
