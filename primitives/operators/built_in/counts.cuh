// GPU_COUNT_NONZERO, and GPU_ANY and GPU_ALL, which count the items that would decide them.
#ifndef PRIMITIVES_OPERATORS_BUILT_IN_COUNTS_CUH_
#define PRIMITIVES_OPERATORS_BUILT_IN_COUNTS_CUH_

#include "primitives/operators/built_in/statistic.cuh"

namespace gpuprims::internal {

template <class Op>
struct counting_folder : narrow_sum_folder<Op> {
  // A byte has no sign to drop and is no NaN, so it counts if adding 255 to it carries.
  template <class Bits, int count, class Where>
  __device__ void add(const Op &op, const Bits (&items)[count], int, Where) {
    GP_UNROLL
    for (const Bits &item : items) {
      const auto bits = op.source.number_of(item, place{});
      this->so_far += sizeof(Bits) == 1
                          ? (bits + 255) / 256
                          : Op::is_set(op.source, static_cast<accumulator<Bits>>(bits));
    }
  }

  template <class Slice, class Where>
  __device__ typename Op::value total(const Op &op, const Slice &slice, Where) const {
    return op.source.op == GPU_ALL ? larger(slice.count, 0) - this->so_far : this->so_far;
  }
};

// Items of every type come as bits. The source's magnitude_bits take a float's sign off, and a
// magnitude above the source's limit is a NaN to skip.
template <class Counter>
struct tally : sum<Counter>, statistic_defaults {
  using result = uint64_t;
  template <class Op>
  using folder = counting_folder<Op>;

  template <class Bits>
  static __device__ bool is_set(const gp_source &source, Bits bits) {
    const Bits magnitude = bits & static_cast<Bits>(source.magnitude_bits);
    return magnitude - 1 < static_cast<Bits>(source.limit);
  }

  template <class Bits>
  static __device__ Counter of(const gp_source &source, Bits bits) {
    return is_set(source, bits) != (source.op == GPU_ALL);
  }

  static __device__ result finish(const gp_sink &sink, Counter found) {
    if (sink.op == GPU_COUNT_NONZERO) return found;
    return (found > 0) != (sink.op == GPU_ALL);
  }

  static __device__ Counter resume(const gp_sink &sink, result init) {
    return sink.op == GPU_ALL ? init == 0 : init;
  }
};

// Boolean arrays have bytes as items, which are too many to test one by one.
template <class Bits>
struct counting_source : statistic_source<array_input<Bits>, tally<uint64_t>> {
  template <class Op>
  static __device__ uint64_t fold_pack(const Op &op, uint64_t total, const pack<Bits> &items,
                                       place first) {
    if constexpr (sizeof(Bits) < 4) {
      constexpr uint32_t each = ~0U / static_cast<Bits>(~0U);  // each item's lowest bit
      constexpr uint32_t high = each * kSignBit<Bits>;
      constexpr uint32_t low = ~high;
      const uint32_t counted_high = static_cast<uint32_t>(op.source.magnitude_bits) * each & high;
      const uint32_t above_limit =
          low - smaller<uint64_t>(op.source.limit, kSignBit<Bits> - 1) * each;
      unsigned set = 0;
      GP_UNROLL
      for (const uint32_t word : bits_as<pack<uint32_t>>(items).item) {
        // Each addition carries into an item's high bit, and no further.
        const uint32_t is_not_zero = ((word & low) + low) | (word & counted_high);
        set += __popc(is_not_zero & ~((word & low) + above_limit) & high);
      }
      return total + (op.source.op == GPU_ALL ? items.count - set : set);
    } else {
      return source_defaults::fold_pack(op, total, items, first);
    }
  }
};

template <class Bits>
using counting_op = operator_of<counting_source<Bits>, tally<uint64_t>, any_sink<tally<uint64_t>>>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_OPERATORS_BUILT_IN_COUNTS_CUH_
