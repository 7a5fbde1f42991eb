// Takes threads on a gp_tour of a tile. Finding a leg's first place takes a division for each side,
// and each further place only an addition.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_TOUR_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_TOUR_CUH_

#include "primitives/families/axes/kernel/box.cuh"

namespace gpuprims::internal {

// The compiler drops whichever offsets a kernel does not use.
__device__ inline void advance(gp_offsets &place, const gp_offsets &stride, uint32_t steps = 1) {
  place.in += steps * stride.in;
  place.out += steps * stride.out;
  place.index += steps * stride.index;
  place.staged_in += static_cast<int>(steps) * stride.staged_in;
  place.staged_out += static_cast<int>(steps) * stride.staged_out;
  place.staged_follower += static_cast<int>(steps) * stride.staged_follower;
}

struct leg {
  gp_offsets first;
  int reach;  // counts the places from the first to the end of the course, and is at most 0 if none

  __device__ leg(const gp_axes_args &args, const gp_tour &tour, const box &at, uint32_t number,
                 const gp_offsets &origin)
      : first(origin), reach(number < tour.legs ? at.extent(tour.course) : 0) {
    GP_NO_UNROLL
    for (gp_digits digits = tour.digits; number > 0 && reach > 0; digits >>= GP_SIDE_BITS) {
      const gp_side &side = args.side[lowest_side(digits)];
      const uint32_t side_bit = 1U << lowest_side(digits);
      const bool is_course = side_bit == tour.course.side_bit;
      const uint32_t steps =
          take_digit(number, gp_fast_divisor(is_course ? tour.nth : side.extent));
      advance(first, side.stride, steps);
      if (is_course) reach -= static_cast<int>(steps);
      if (at.ends & side_bit && steps >= side.last_extent) reach = 0;
    }
  }

  __device__ int count_places(const gp_tour &tour) const {
    auto places = static_cast<uint32_t>(larger(reach, 0)) + tour.nth.count - 1;
    take_digit(places, tour.nth);
    return static_cast<int>(places);
  }
};

// Tours of a whole tile start from here. In shared memory, offsets count from the tile's first
// item.
__device__ inline gp_offsets origin_of(const box &at) { return {at.in, at.out, at.index, 0, 0, 0}; }

// One of the `threads` that share a tour.
struct tourist {
  uint32_t number, threads;
};

// Calls visit(leg) for each of a thread's legs that has a place in this tile.
template <class Visit>
__device__ void for_each_leg(const gp_axes_args &args, const gp_tour &tour, const box &at,
                             tourist own, Visit visit) {
  GP_NO_UNROLL
  for (; own.number < tour.legs; own.number += own.threads) {
    const leg next(args, tour, at, own.number, origin_of(at));
    if (next.reach > 0) visit(next);
  }
}

// A thread's share of a tour of lines or of strands. The first leg is usually the only one, and is
// found while the tile loads.
class own_legs {
  const gp_axes_args &args_;
  const gp_tour &tour_;
  const box &at_;
  const tourist own_;
  const gp_offsets origin_;

 public:
  const leg first;

  __device__ own_legs(const gp_axes_args &args, const gp_tour &tour, const box &at, tourist own,
                      const gp_offsets &origin)
      : args_(args),
        tour_(tour),
        at_(at),
        own_(own),
        origin_(origin),
        first(args, tour, at, own.number, origin) {}

  // Calls visit(offsets, reach) for each place, or for the first of each `group` of a leg's places.
  // The reach is from that place on. If threads go `in_step`, they all make as many visits, so that
  // `visit` may have a barrier.
  template <bool in_step, int group = 1, class Visit>
  __device__ void for_each_place(Visit visit) const {
    leg next = first;
    GP_NO_UNROLL
    for (uint32_t legs_done = 0;;) {
      // Without opaque(), the compiler rotates this loop, and then spills registers.
      if (opaque(legs_done) > 0) next = leg(args_, tour_, at_, legs_done + own_.number, origin_);
      const int end = in_step ? at_.extent(tour_.course) : next.reach;
      GP_NO_UNROLL
      for (int done = 0; done < end; done += group * static_cast<int>(tour_.nth.count)) {
        visit(next.first, next.reach - done);
        advance(next.first, tour_.course.step, group);
      }
      legs_done += own_.threads;
      if (legs_done >= tour_.legs) return;
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_TOUR_CUH_
