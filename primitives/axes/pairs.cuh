// Brings a tile of a paired source into shared memory. Each array has strides of its own, so the
// items come one by one, and those of the second are found by what would be their indices.
#ifndef PRIMITIVES_AXES_PAIRS_CUH_
#define PRIMITIVES_AXES_PAIRS_CUH_

#include "primitives/axes/box.cuh"

namespace gpuprims::internal {

// A gp_leg of this tile.
struct paired_leg {
  int count, pitch;
  uint64_t first, second;

  __device__ paired_leg(const gp_axes_args &args, const box &at, const gp_leg &leg)
      : count(static_cast<int>(at.ends & leg.side_bit ? leg.last_count : leg.base.count)),
        pitch(leg.pitch),
        first(leg.stride),
        second(args.side[leg.side_bit / 2].index) {}
};

template <class Source, class T>
__device__ void fetch_pairs(const gp_axes_args &args, const Source &source, const box &at,
                            T *staged) {
  constexpr int batch = sizeof(T) <= 8 ? 8 : 4;
  const paired_leg near(args, at, args.in.legs[0]);
  const paired_leg far(args, at, args.in.legs[1]);
  const paired_leg outer(args, at, args.in.legs[2]);
  const int lane_bits = smaller<int>(63 - __clzll(near.count), GP_AXES_THREAD_BITS);
  const int lane = static_cast<int>(threadIdx.x) & ((1 << lane_bits) - 1);
  GP_NO_UNROLL
  for (int layer = 0; layer < outer.count; ++layer, staged += outer.pitch) {
    const uint64_t first = at.in + layer * outer.first;
    const uint64_t second = args.second_origin + at.index + layer * outer.second;
    uint32_t column = lane;
    uint32_t row = threadIdx.x >> lane_bits;
    GP_NO_UNROLL
    while (static_cast<int>(row) < far.count) {
      T items[batch] = {};
      int places[batch];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        const bool exists = static_cast<int>(row) < far.count;
        places[i] = exists ? static_cast<int>(column * near.pitch + row * far.pitch) : -1;
        if (exists) {
          items[i] = source.fetch(first + column * near.first + row * far.first,
                                  second + column * near.second + row * far.second);
        }
        column += 1 << lane_bits;
        if (static_cast<int>(column) >= near.count) {
          column = lane;
          row += GP_AXES_THREADS >> lane_bits;
        }
      }
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (places[i] >= 0) staged[places[i]] = items[i];
      }
    }
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_PAIRS_CUH_
