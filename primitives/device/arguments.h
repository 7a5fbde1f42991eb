// What the host hands to a kernel. Plain C, because both sides read it.
#ifndef PRIMITIVES_DEVICE_ARGUMENTS_H_
#define PRIMITIVES_DEVICE_ARGUMENTS_H_

#include <stdbool.h>
#include <stdint.h>

#include "primitives/gpuprims.h"

// The start of a call's scratch; slots follow it. All of it is zero between calls: whoever writes
// to it arranges for the clearing.
typedef struct {
  uint32_t scheme_counter;
  uint32_t padding[31];  // the counters are busy at once, so each has its own cache line
  uint32_t next_tile;
  uint32_t more_padding[31];
} gp_scratch;

// Where the data is and how it is divided.
typedef struct {
  const void *in;
  void *out;
  int64_t *out_index;
  gp_scratch *scratch;  // NULL when one block does everything
  uint64_t n;
  uint32_t parts;  // logical pieces of work; they, not the grid, fix the order of operations
  uint32_t scheme;

  // Tiled primitives only.
  uint64_t scratch_bytes;
  uint32_t tile_items;  // with segments, on average
  uint32_t tiles_per_part;
  uint32_t prefetch_distance;  // in items
  uint32_t early_parts;        // fetched before their tickets are drawn
  uint32_t paced_tiles, pace;  // each of the first tiles loads once the one `pace` before has
  int32_t direction;           // 1, or -1 in reverse
  bool exclusive;

  // Segmented primitives only.
  const void *offsets;  // NULL: equal rows
  uint64_t segments;
  uint64_t row_length;
  double segments_per_distance;
  uint32_t tile_distance;  // along the merge path
  uint32_t end_cost;       // the length on it of a segment's end
  uint32_t offset_bytes;
  uint32_t prefetch_segments;
} gp_args;

// A reduction's result before it is rounded to the output type.
typedef struct {
  uint64_t accumulator;
  uint64_t has_items;
} gp_partial;

// The run-time state of a built-in operator.
typedef struct {
  const void *init;    // on the device, or NULL
  uint64_t init_bits;  // a copy of an init that was in plain host memory
  // Totals that come before the items: gp_partial, or gpu_exact_sum under GPU_EXACT.
  const void *partials;
  uint32_t partial_count;
  gpu_type out_type;    // for GPU_EXACT
  const void *offsets;  // for gpu_check_segments()
  uint64_t offset_limit;
  bool writes_partial;  // the output is such a total too
  bool has_init;
  bool skip_nan;
} gp_operands;

#endif  // PRIMITIVES_DEVICE_ARGUMENTS_H_
