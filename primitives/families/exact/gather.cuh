// A thread's ways of adding items exactly at memory speed, touching the block's exact_total rarely.
// Each sum starts from -0, and stays -0 only if every item is.
#ifndef PRIMITIVES_FAMILIES_EXACT_GATHER_CUH_
#define PRIMITIVES_FAMILIES_EXACT_GATHER_CUH_

#include "primitives/families/exact/args.h"
#include "primitives/families/exact/total.cuh"
#include "primitives/operators/built_in/arithmetic.cuh"

namespace gpuprims::internal {

// For f32 and narrower items, a thread has 16 doubles in shared memory, chosen by the top four bits
// of the exponent. The items of one bin are multiples of one unit and under 2^39 units, so a double
// holds 2^14 of them exactly.
struct exponent_bins {
  static constexpr int bins = GP_EXACT_BINS;
  static_assert(GP_EXACT_ITEMS_PER_THREAD <= 1 << 13, "leaves room for a ragged share");

  static __device__ double &bin(unsigned index, unsigned thread) {
    return reinterpret_cast<double *>(dynamic_shared())[index * GP_EXACT_THREADS + thread];
  }

  __device__ exponent_bins() {
    GP_UNROLL
    for (int i = 0; i < bins; ++i) bin(i, threadIdx.x) = -0.0;
  }

  // Returns whether the item counts.
  static __device__ bool add(float item, bool skip_nan, exact_total &) {
    const bool skips = skip_nan && is_nan(item);
    if (skips) item = -0.0F;
    bin(bits_as<uint32_t>(item) >> 27 & (bins - 1), threadIdx.x) += item;
    return !skips;
  }

  // Every thread calls. Each warp adds whole bins, as integers. Returns whether any bin held
  // anything but -0.
  static __device__ bool flush(exact_total &total) {
    bool not_minus_zero = false;
    __syncthreads();
    GP_NO_UNROLL
    for (unsigned index = warp_index(); index < bins; index += GP_EXACT_THREADS / kWarpSize) {
      const int unit_exponent = static_cast<int>(16 * index) - 150;
      const auto per_unit = bits_as<double>(static_cast<uint64_t>(1023 - unit_exponent) << 52);
      double values[GP_EXACT_THREADS / kWarpSize];
      bool is_used = false;
      GP_UNROLL
      for (unsigned i = 0; i < GP_EXACT_THREADS / kWarpSize; ++i) {
        values[i] = bin(index, i * kWarpSize + lane_index());
        is_used |= !same_bits(values[i], -0.0);
      }
      if (!__any_sync(kAllLanes, is_used)) continue;  // most data fills few bins
      not_minus_zero = true;

      int64_t units = 0;
      double rough = 0;
      GP_UNROLL
      for (const double value : values) {
        rough += value;
        units += fabs(value) < 0x1p1000 ? static_cast<int64_t>(value * per_unit) : 0;
      }
      if (!(fabs(rough) < 0x1p1000)) total.note_not_finite(rough);
      GP_UNROLL
      for (unsigned distance = kWarpSize / 2; distance > 0; distance /= 2) {
        const int64_t other = shuffle_down(units, distance);
        if (lane_index() < distance) units += other;
      }
      if (lane_index() == 0) total.add_scaled(units, 1074 + unit_exponent);
    }
    return not_minus_zero;
  }
};

// For f64 items, a thread has three doubles in registers, each holding what the one before rounded
// away. The three have some 150 bits, enough for data of 20 decades. Whatever the last double loses
// goes to the total.
struct expansion {
  double term[3] = {-0.0, 0, 0};
  bool met_huge = false;

  __device__ bool add(double item, bool skip_nan, exact_total &total) {
    if (fabs(item) < 0x1p960) {  // so that the terms cannot overflow
      absorb(item);
    } else if (skip_nan && is_nan(item)) {
      return false;
    } else {
      met_huge = true;
    }
    if (item != 0) total.add_double(item);
    return true;
  }

  // Knuth's two-sum, term by term. Leaves in `item` what did not fit.
  __device__ void absorb(double &item) {
    GP_UNROLL
    for (double &held : term) {
      const double sum = held + item;
      const double taken = sum - held;
      item = (held - (sum - taken)) + (item - taken);
      held = sum;
    }
  }

  // Every thread calls. Warps merge first, or all their lanes would contend for the same digits.
  __device__ bool flush(exact_total &total) {
    const bool not_minus_zero = met_huge || !same_bits(term[0], -0.0);
    GP_NO_UNROLL
    for (unsigned distance = kWarpSize / 2; distance > 0; distance /= 2) {
      const expansion other = shuffle_down(*this, distance);
      GP_UNROLL
      for (double left : other.term) {
        if (lane_index() >= distance) break;
        absorb(left);
        if (left != 0) total.add_double(left);
      }
    }
    GP_UNROLL
    for (const double held : term) {
      if (lane_index() == 0) total.add_double(held);
    }
    return not_minus_zero;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_EXACT_GATHER_CUH_
