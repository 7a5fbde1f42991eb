// Where a part's tiles are.
//
// A *stack* is the tiles that share their lines, and a part's *position* is its place among the
// parts of its stack. Parts are numbered so that neighbours in memory run together, and a line's
// parts come in the line's order: first through the interleaved stacks, then by position, then
// through the other stacks. The more stacks are interleaved, the more of its predecessors a part
// finds done.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_BOX_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_BOX_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/axes/args.h"

namespace gpuprims::internal {

// Returns the lowest digit of `number`, and leaves the other digits in `number`.
__device__ inline uint32_t take_digit(uint32_t &number, const gp_fast_divisor &base) {
  const uint32_t whole = number;
  number = static_cast<uint32_t>(uint64_t{whole} * base.multiplier >> base.shift);
  return whole - number * base.count;
}

__device__ inline unsigned lowest_side(gp_digits digits) { return digits % (1U << GP_SIDE_BITS); }

struct box {
  int64_t in, out;  // are the offsets of the tile's first item and of that item's output
  uint64_t index;
  uint32_t ends;  // has a bit for each side on which this tile is the last

  __device__ int extent(const gp_course &course) const {
    return static_cast<int>(ends & course.side_bit ? course.last_extent : course.extent);
  }

  __device__ void move(const gp_axes_args &args, gp_digits digits, uint32_t number) {
    GP_NO_UNROLL
    for (; number > 0; digits >>= GP_SIDE_BITS) {
      const gp_side &side = args.side[lowest_side(digits)];
      const uint32_t tiles = take_digit(number, side.tiles);
      const int64_t steps = int64_t{tiles} * side.tile_step;
      in += steps * side.stride.in;
      out += steps * side.stride.out;
      index += steps * side.stride.index;
      if (tiles + 1 == side.tiles.count) ends |= 1U << lowest_side(digits);
    }
  }
};

// Returns the number, along the lines, of the first tile of the part at `position`. The last parts
// may have just one tile each.
__device__ inline uint32_t first_step(const gp_axes_args &args, uint32_t position) {
  return smaller(position * args.tiles_per_part,
                 args.tiles_per_line - (args.parts_per_line.count - position));
}

struct part_place {
  uint32_t position, stack;

  __device__ part_place(const gp_axes_args &args, uint32_t part, bool scans) {
    stack = take_digit(part, args.interleaved_stacks);
    position = take_digit(part, args.parts_per_line);
    stack += part * args.interleaved_stacks.count;
    if (!scans && args.first_stack > 0) stack = args.first_stack - stack;
  }

  // Returns tile number `step` along the part's lines.
  __device__ box tile(const gp_axes_args &args, uint32_t step) const {
    box at = {args.in_origin, args.out_origin, 0, 0};
    at.move(args, args.line_digits, step);
    at.move(args, args.stack_digits, stack);
    return at;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_BOX_CUH_
