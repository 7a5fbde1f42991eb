// Where a part's tiles are.
//
// Parts are numbered so that neighbours in memory run together, and a line's come in its order:
// first across, then along the chain, then through the stacks that the kept dimensions make. Woven
// stacks come before the chain instead, so that a link finds more of its predecessors done.
#ifndef PRIMITIVES_AXES_BOX_CUH_
#define PRIMITIVES_AXES_BOX_CUH_

#include "primitives/axes/arguments.h"
#include "primitives/device/operator.cuh"

namespace gpuprims::internal {

// Returns the lowest digit of `number`, and leaves it the others.
__device__ inline uint32_t take_digit(uint32_t &number, const gp_base &base) {
  const uint32_t whole = number;
  number = static_cast<uint32_t>(uint64_t{whole} * base.multiplier >> base.shift);
  return whole - number * base.count;
}

// From a tile's first output to that of one of its lines.
__device__ inline int64_t output_at(const gp_axes_args &args, uint32_t across, uint32_t outer) {
  return across * args.side[GP_ACROSS].out + outer * args.side[GP_OUTER].out;
}

struct box {
  int64_t in, out;  // the offsets of its first item and of that item's output
  uint64_t index;
  uint32_t ends;  // a bit for each side on which it is the last tile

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

// The number in its lines of a link's first tile. The last links may have just one tile each.
__device__ inline uint32_t first_step(const gp_axes_args &args, uint32_t link) {
  return smaller(link * args.tiles_per_part, args.tiles_per_line - (args.links.count - link));
}

struct part_place {
  uint32_t strip, link, stack;

  __device__ part_place(const gp_axes_args &args, uint32_t part) {
    strip = take_digit(part, args.strips);
    stack = take_digit(part, args.woven_stacks);
    link = take_digit(part, args.links);
    stack += part;  // all stacks are woven, or none
  }

  __device__ uint64_t first_column(const gp_axes_args &args) const {
    return uint64_t{strip} * (args.tile[GP_ACROSS] - args.overlap);
  }

  // Those of a whole tile that the next strip has not.
  __device__ uint32_t own_columns(const gp_axes_args &args) const {
    return args.tile[GP_ACROSS] - (strip + 1 < args.strips.count ? args.overlap : 0);
  }

  // Tile number `step` of its lines.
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

#endif  // PRIMITIVES_AXES_BOX_CUH_
