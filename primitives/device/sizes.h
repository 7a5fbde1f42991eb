// The sizes that a layout on the host and its kernel must agree on.
#ifndef PRIMITIVES_DEVICE_SIZES_H_
#define PRIMITIVES_DEVICE_SIZES_H_

#include "primitives/device/launch.h"
#include "primitives/device/tuning.h"

// GP_EVERYWHERE marks a rule that a kernel applies again, once the kernel has read a length on the
// device. GP_CONSTANT marks a rule that C++ applies as it compiles, to choose which kernels exist.
#ifdef __CUDACC__
#define GP_EVERYWHERE static inline __host__ __device__
#else
#define GP_EVERYWHERE static inline
#endif
#ifdef __cplusplus
#define GP_CONSTANT constexpr
#define GP_C_FUNCTION extern "C"
#else
#define GP_CONSTANT static inline
#define GP_C_FUNCTION
#endif

typedef struct {
  uint32_t multiprocessors;  // are those that the call may use
  uint32_t shared_bytes;     // of each multiprocessor
  uint32_t l2_bytes;
  uint32_t dram_bytes_per_clock;  // at the peak; 0 if the call has only a share of the device
} gp_device;

// What a layout needs to know of an operator. The numbers are the bytes of its types.
typedef struct {
  uint32_t input, value, output;
  uint32_t second;  // of the second input's item; 0 if there is no second input
  uint32_t value_alignment;
  uint32_t tile_local_value;  // See tile_local.cuh.
  bool output_is_input;       // An output and an input item have the same type.
  bool fetches;               // Items come one by one through registers, and not from an array.
  bool stores;                // Outputs go to a function, and not to an array.
  bool converts;              // Outputs take a type that only the call knows.
  bool commutes;              // A reduction may reorder its operands.
  bool is_slow;               // Combining two values takes several instructions.
  bool is_bulky, is_scaled;   // Combining is slower still; see warp.cuh.
  bool is_rare;               // The operator earns no kernel that only makes some calls quicker.
  bool is_exact;  // Combining never rounds, so every order of operations gives the same bits.
} gp_sizes;

// Up to this many items, no count or offset overflows when it is turned into bytes.
#define GP_MOST_ITEMS (((uint64_t)1 << 56) - 1)

GP_EVERYWHERE uint64_t gp_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
GP_EVERYWHERE uint64_t gp_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
GP_EVERYWHERE uint64_t gp_divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

// Shared memory for items at any offset within a cache line, and a vector more.
#define GP_STAGED_BYTES(items, item_bytes)                                                     \
  (((uint32_t)((items) * (item_bytes)) + 2 * GP_CACHE_LINE_BYTES + 15) / GP_CACHE_LINE_BYTES * \
   GP_CACHE_LINE_BYTES)
// Shared memory for items of the input, and as many of any second input.
#define GP_INPUT_ROOM(items, item_bytes, has_second) \
  (GP_STAGED_BYTES(items, item_bytes) * ((has_second) ? 2 : 1))

// Pacing the first loads gains nothing unless the grid exceeds one wave.
GP_EVERYWHERE bool gp_is_paced(gp_pace pace, uint32_t parts) {
  return parts > (uint32_t)pace.at_once * GP_TILE_BLOCKS_PER_SM;
}

// The result is a whole number of 16-byte vectors, because the finishing job clears whole vectors.
GP_EVERYWHERE size_t gp_slot_scratch_bytes(uint64_t slots, uint32_t value_bytes) {
  return sizeof(gp_scratch) + gp_divide_up(slots * gp_divide_up(value_bytes, 4), 2) * 16;
}

// Counts the slots that fit in so many bytes after the gp_scratch.
GP_EVERYWHERE uint64_t gp_slots_in_bytes(uint64_t bytes, uint32_t value_bytes) {
  return bytes / 16 * 2 / gp_divide_up(value_bytes, 4);
}

GP_EVERYWHERE uint64_t gp_lookback_slots(uint32_t parts) {
  uint64_t slots = 0;
  for (uint32_t level = 0, nodes = parts; level < GP_LOOKBACK_LEVELS && nodes > 0; ++level) {
    slots += (uint64_t)(nodes | ((1 << GP_LOOKBACK_DIGIT_BITS) - 1)) + 1;
    nodes >>= GP_LOOKBACK_DIGIT_BITS;
  }
  return slots;
}

#endif  // PRIMITIVES_DEVICE_SIZES_H_
