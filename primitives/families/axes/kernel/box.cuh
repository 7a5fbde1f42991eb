// Where a part's tiles are.
//
// A *stack* is the tiles that share their lines, and a part's *position* is its place among the
// parts of its stack. Parts are numbered so that neighbours in memory run together, and a line's
// parts come in the line's order: first across, then by position, then through the stacks that the
// kept dimensions make. Interleaved stacks come before the positions instead, so that a part finds
// more of its predecessors done.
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

// Returns the offset from a tile's first output to the first output of one of its lines.
__device__ inline int64_t output_at(const gp_axes_args &args, uint32_t across, uint32_t outer) {
  return across * args.side[GP_ACROSS].out + outer * args.side[GP_OUTER].out;
}

struct box {
  int64_t in, out;  // are the offsets of the tile's first item and of that item's output
  uint64_t index;
  uint32_t ends;  // has a bit for each side on which this tile is the last

  __device__ int extent(const gp_axes_args &args, int side) const {
    return static_cast<int>(ends >> side & 1 ? args.last_tile[side] : args.tile[side]);
  }

  __device__ void move(const gp_axes_args &args, unsigned first_digit, uint32_t number) {
    GP_NO_UNROLL
    for (const gp_digit *digit = args.digits + first_digit; number > 0; ++digit) {
      const uint32_t steps = take_digit(number, digit->base);
      in += steps * digit->in;
      out += steps * digit->out;
      index += steps * digit->index;
      if (steps + 1 == digit->base.count) ends |= digit->side_bit;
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
  uint32_t strip, position, stack;

  __device__ part_place(const gp_axes_args &args, uint32_t part) {
    strip = take_digit(part, args.strips);
    stack = take_digit(part, args.interleaved_stacks);
    position = take_digit(part, args.parts_per_line);
    stack += part;  // Either all stacks are interleaved, or none is.
  }

  __device__ uint64_t first_column(const gp_axes_args &args) const {
    return uint64_t{strip} * (args.tile[GP_ACROSS] - args.overlap);
  }

  // Returns the columns of a whole tile that the next strip does not have too.
  __device__ uint32_t own_columns(const gp_axes_args &args) const {
    return args.tile[GP_ACROSS] - (strip + 1 < args.strips.count ? args.overlap : 0);
  }

  // Returns tile number `step` along the part's lines.
  __device__ box tile(const gp_axes_args &args, uint32_t step) const {
    box at = {args.in_origin, args.out_origin, 0, 0};
    if (strip > 0) {
      at.in += static_cast<int64_t>(first_column(args)) * args.side[GP_ACROSS].in;
      at.out += static_cast<int64_t>(first_column(args)) * args.side[GP_ACROSS].out;
      at.index = first_column(args) * args.side[GP_ACROSS].index;
      at.ends = strip + 1 == args.strips.count ? 1 << GP_ACROSS : 0;
    }
    at.move(args, 0, step);
    at.move(args, args.line_digits, stack);
    return at;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_BOX_CUH_
