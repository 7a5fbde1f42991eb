// What the families' layouts share. A layout divides a call into parts and sizes its launch. The
// parts fix the bits, so docs/api.md says what they may depend on.
#ifndef PRIMITIVES_DEVICE_LAYOUT_H_
#define PRIMITIVES_DEVICE_LAYOUT_H_

#include "primitives/device/arguments.h"
#include "primitives/device/tuning.h"
#include "primitives/launch.h"

// For the rules that a kernel applies again, once it has read its length on the device.
#ifdef __CUDACC__
#define GP_EVERYWHERE static inline __host__ __device__
#else
#define GP_EVERYWHERE static inline
#endif

typedef struct {
  uint32_t multiprocessors;
  uint32_t shared_bytes;  // of each multiprocessor
} gp_device;

// The bytes of an operator's types.
typedef struct {
  uint32_t input, value, output;
  uint32_t value_alignment;
  uint32_t near_value;   // within a tile; see near.cuh
  bool output_is_input;  // the same type
  bool fetches;          // items come one by one through registers, and not from an array
  bool stores;           // likewise, outputs go to no array
  bool is_slow;          // to combine
  bool is_bulky;         // slower still; see warp.cuh
  bool is_scaled;        // likewise
  bool converts;         // outputs take a type that only the call knows
  uint32_t second;       // of the second input's item; 0: there is none
} gp_sizes;

// No count or offset of items overflows when it is made one of bytes.
#define GP_MOST_ITEMS (((uint64_t)1 << 56) - 1)

GP_EVERYWHERE uint64_t gp_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
GP_EVERYWHERE uint64_t gp_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
GP_EVERYWHERE uint64_t gp_divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

static inline bool gp_is_scan(gpu_primitive primitive) {
  return primitive == GPU_SCAN_INCLUSIVE || primitive == GPU_SCAN_EXCLUSIVE;
}

static inline uint32_t gp_length_bytes(const gpu_options *options) {
  if (!options->length) return 0;
  return options->length_type == GPU_I32 ? sizeof(int32_t) : sizeof(int64_t);
}

// Shared memory for items at any offset within a cache line, and a vector more. A macro, because
// kernels lay it out by the same rule that sizes it here.
#define GP_STAGED_BYTES(items, item_bytes) \
  (((uint32_t)((items) * (item_bytes)) + 2 * GP_LINE_BYTES + 15) / GP_LINE_BYTES * GP_LINE_BYTES)
// For items of the input, and as many of any second one.
#define GP_INPUT_ROOM(items, item_bytes, has_second) \
  (GP_STAGED_BYTES(items, item_bytes) * ((has_second) ? 2 : 1))

// The size of a struct of a value and then some 32-bit words.
static inline uint32_t gp_state_bytes(gp_sizes sizes, uint32_t words) {
  const uint64_t alignment = gp_max(sizes.value_alignment, 4);
  return (uint32_t)(gp_divide_up(sizes.value + (uint64_t)words * 4, alignment) * alignment);
}

// More than a grid can have comes out as UINT32_MAX.
static inline uint32_t gp_as_parts(uint64_t count) {
  return (uint32_t)(count > INT32_MAX ? UINT32_MAX : gp_max(count, 1));
}

// In whole 16-byte vectors, for the clearing.
GP_EVERYWHERE size_t gp_slot_scratch_bytes(uint64_t slots, uint32_t value_bytes) {
  return sizeof(gp_scratch) + gp_divide_up(slots * gp_divide_up(value_bytes, 4), 2) * 16;
}

// Launches a block for each part; several may need `slots` slots of scratch.
static inline gp_grid gp_launch_parts(uint32_t parts, uint64_t slots, uint32_t value_bytes,
                                      gp_launch *launch) {
  launch->blocks = parts;
  launch->flags = GP_LAUNCH_SHRINKS | GP_LAUNCH_OVERLAPS;
  launch->scratch_bytes = parts == 1 || slots == 0 ? 0 : gp_slot_scratch_bytes(slots, value_bytes);
  const gp_grid grid = {NULL, launch->scratch_bytes, 0, parts, 0, 0};
  return grid;
}

// A call with no scratch has no blocks to finish together.
static inline void gp_use_scheme(uint32_t scheme_flags, gp_launch *launch) {
  if (launch->scratch_bytes == 0) return;
  launch->flags |= scheme_flags;
  if (!(launch->flags & GP_LAUNCH_GRANTS)) launch->flags &= ~(uint32_t)GP_LAUNCH_NUMBERS;
  if (launch->flags & GP_LAUNCH_NUMBERS)
    launch->flags &= ~(uint32_t)(GP_LAUNCH_SHRINKS | GP_LAUNCH_TWICE);
}

// The shared memory to give each tile, up to `cap`, when staging all of the call would take
// `bytes`.
static inline uint64_t gp_tile_bytes(gp_device device, uint32_t blocks_per_sm, uint64_t cap,
                                     uint64_t bytes) {
  const uint64_t reserved = 4 << 10;  // by the system, the kernel's fixed variables, and alignment
  const uint64_t most = gp_min(cap, device.shared_bytes / blocks_per_sm - reserved);
  if (bytes <= GP_ONE_TILE_BYTES) return gp_min(GP_ONE_TILE_BYTES, most);
  return gp_min(gp_max(bytes / GP_TILE_WANTED_COUNT, GP_TILE_MIN_BYTES), most);
}

// A lone wave gains nothing.
#define GP_IS_PACED(parts) ((parts) > GP_FIRST_WAVE_PARTS)

// The clocks from one of the first wave's loads to the next.
static inline uint32_t gp_pace(uint64_t parts, uint64_t tile_bytes, bool looks_back) {
  if (!GP_IS_PACED(parts)) return 0;
  return (uint32_t)(tile_bytes / (looks_back ? GP_LOOKBACK_BYTES_PER_CLOCK : GP_BYTES_PER_CLOCK));
}

// `traffic` is the bytes that a tile reads, or writes if that is more.
static inline uint32_t gp_tiles_ahead(uint64_t traffic) {
  return (uint32_t)gp_divide_up(GP_PREFETCH_BYTES, gp_max(traffic, GP_TILE_MIN_BYTES / 4));
}

GP_EVERYWHERE uint64_t gp_lookback_slots(uint32_t parts) {
  uint64_t slots = 0;
  for (uint32_t level = 0, nodes = parts; level < GP_LOOKBACK_LEVELS && nodes > 0; ++level) {
    slots += (uint64_t)(nodes | ((1 << GP_LOOKBACK_DIGIT_BITS) - 1)) + 1;
    nodes >>= GP_LOOKBACK_DIGIT_BITS;
  }
  return slots;
}

// A length on the device may take more tiles than its capacity does, of a smaller size.
static inline uint32_t gp_parts_for_any_length(uint64_t count, const gpu_options *options) {
  return gp_as_parts(options->length && count > 1 ? gp_max(count, GP_TILE_WANTED_COUNT) : count);
}

// If the tiles have such a length, no more than the `resident` blocks loop over them.
static inline void gp_allow_length(const gpu_options *options, uint32_t resident, gp_grid *grid,
                                   gp_launch *launch) {
  grid->length_bytes = gp_length_bytes(options);
  if (options->length && grid->parts <= INT32_MAX)
    launch->blocks = (uint32_t)gp_min(grid->parts, resident);
}

// Launches a block for each part of n items, and prefetches `ahead` tiles ahead.
static inline gp_tiles gp_launch_tiles(uint32_t parts, uint64_t n, uint32_t tile_items,
                                       uint32_t ahead, uint32_t slot_value_bytes, uint32_t flags,
                                       gp_launch *launch) {
  launch->threads = GP_TILE_THREADS;
  const gp_tiles tiles = {
      gp_launch_parts(parts, gp_lookback_slots(parts), slot_value_bytes, launch),
      n,
      tile_items,
      ahead * tile_items,
      parts == 1 ? 0 : ahead,
      flags & GPU_REVERSE ? -1 : 1};
  launch->flags |= GP_LAUNCH_GRANTS;
  return tiles;
}

#endif  // PRIMITIVES_DEVICE_LAYOUT_H_
