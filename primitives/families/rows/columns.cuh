// A thread's columns: reading their items in a slice, and writing their outputs.
#ifndef PRIMITIVES_FAMILIES_ROWS_COLUMNS_CUH_
#define PRIMITIVES_FAMILIES_ROWS_COLUMNS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/rows/args.h"

namespace gpuprims::internal {

// A part's columns.
struct strip {
  int first, count;
};

// The rows at a slice's positions.
struct slice_rows {
  uint64_t position;
  int count;
  const int *gathered;  // has their numbers if the call has an order, with -1 for an absent row
};

template <class Op, bool scans>
constexpr int kColumnsInThread = gp_columns_in_thread(kSizes<Op>, scans);

template <class Op, bool scans, gp_variant variant>
class own_columns {
  using item = typename Op::item;
  static constexpr bool kIsPaired = Op::source_type::is_paired;

 public:
  static constexpr int count = variant == GP_ROWS_ONE_COLUMN ? 1 : kColumnsInThread<Op, scans>;
  static constexpr bool are_adjacent = variant != GP_ROWS_SPREAD;
  using items = adjacent<item, count>;

 private:
  // A thread has this many rows in flight.
  static constexpr int kRowBytes = (are_adjacent || sizeof(item) >= 4 ? sizeof(items) : 4 * count) * (kIsPaired ? 2 : 1);
  static constexpr int kBatch = kRowBytes <= 8 && !is_bulky<typename Op::value> && !Op::source_type::is_rare && Op::source_type::is_array ? 8 : kRowBytes <= 16 ? 4 : 2;

  const gp_rows_args &args_;
  const strip &strip_;
  int first_;  // in the strip

  // A row's items as they arrive. Taking a vector apart would wait for it.
  using loaded = either<(count > 1 && are_adjacent), typename items::in_memory, items>;

  // Loads the row that lies `rows` times `pitch` items from `offset`.
  template <class Loaded, class Source>
  __device__ Loaded load(const Source &source, uint64_t offset, int rows, int pitch) const {
    auto at = cursor_of(source, offset);
    if constexpr (Source::is_array) {
      at = reinterpret_cast<const item *>(reinterpret_cast<const char *>(at) +
                                          wide_product(rows, pitch * int{sizeof(item)}));
    } else {
      at += wide_product(rows, pitch);
    }
    if constexpr (is_same<Loaded, item>) {
      return item_at(source, at);
    } else if constexpr (is_same<Loaded, items>) {
      items read;
      GP_UNROLL
      for (int k = 0; k < count; ++k) read.of[k] = item_at(source, at + apart(k));
      return read;
    } else {
      return *reinterpret_cast<const Loaded *>(at);
    }
  }

  template <bool shares_second, class Visit>
  __device__ bool visit_rows(const Op &op, const slice_rows &slice, Visit visit) const {
    using second = either<shares_second, item, loaded>;
    const bool is_reverse = scans && args_.is_reverse;
    const bool gathers = !scans && args_.order;
    const uint64_t first_row = is_reverse ? args_.n - 1 - slice.position : slice.position;
    const int step = is_reverse ? -args_.pitch : args_.pitch;
    const int second_step = is_reverse ? -args_.second_pitch : args_.second_pitch;
    const uint64_t offset = (gathers ? 0 : first_row * args_.pitch) + first();
    const uint64_t second_offset = first_row * args_.second_pitch + (args_.shares_second ? 0 : first());
    int signs = 0;
    GP_NO_UNROLL
    for (int done = 0; done < slice.count; done += kBatch) {
      int rows[kBatch];
      loaded read[kBatch];
      second seconds[kBatch];
      GP_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        rows[i] = done + i;
      }
      if (gathers) {
        GP_UNROLL
        for (int i = 0; i < kBatch; ++i) {
          if (i == 0 || i < slice.count - done) rows[i] = slice.gathered[done + i];
          signs |= rows[i];
        }
      }
      GP_UNROLL
      for (int i = 1; i < kBatch; ++i) rows[i] = i < slice.count - done ? rows[i] : -1;
      const auto is_present = [&](int i) { return scans ? i == 0 || i < slice.count - done : rows[i] >= 0; };
      GP_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        read[i] = bits_as<loaded>(0);
        seconds[i] = bits_as<second>(0);
        if (!is_present(i)) continue;
        read[i] = load<loaded>(op.source, offset, rows[i], step);
        if constexpr (kIsPaired)
          seconds[i] = load<second>(op.source.other(), second_offset, done + i, second_step);
      }
      GP_UNROLL
      for (int i = 0; i < kBatch; ++i) {
        if (!is_present(i)) continue;
        visit(bits_as<items>(read[i]), done + i, [&](int k) {
          const place at = {offset + int64_t{rows[i]} * step + apart(k), slice.position + done + i};
          if constexpr (kIsPaired) {
            return paired_place<item>{at, bits_as<items>(seconds[i]).of[shares_second ? 0 : k]};
          } else {
            return at;
          }
        });
      }
    }
    return signs < 0;
  }

 public:
  int team;

  __device__ own_columns(const gp_rows_args &args, const strip &columns)
      : args_(args), strip_(columns), team(static_cast<int>(threadIdx.x / args.team_threads)) {
    first_ = static_cast<int>(threadIdx.x - team * args.team_threads) * (are_adjacent ? count : 1);
  }

  __device__ bool exist() const { return team < static_cast<int>(args_.teams) && first_ < strip_.count; }
  __device__ int first() const { return strip_.first + first_; }

  // A column that the strip lacks repeats the first, so that only its stores need a condition.
  __device__ bool has(int k) const {
    return are_adjacent || k == 0 || first_ + k * static_cast<int>(args_.team_threads) < strip_.count;
  }
  __device__ int apart(int k) const {
    return are_adjacent ? k : has(k) ? k * static_cast<int>(args_.team_threads) : 0;
  }
  __device__ int in_strip(int k) const { return first_ + apart(k); }

  // Calls visit(items, number, place_of) for each row of a slice that is not absent, where
  // place_of(k) is the place of the item in column k. Returns whether any row is absent.
  template <class Visit>
  __device__ bool for_each_row(const Op &op, const slice_rows &slice, Visit visit) const {
    if constexpr (kIsPaired && count > 1) {
      if (args_.shares_second) return visit_rows<true>(op, slice, visit);
    }
    return visit_rows<false>(op, slice, visit);
  }

  // Writes a reduction's results, whose items began at position `origin`.
  __device__ void store_results(const Op &op, uint64_t at, const typename Op::value (&totals)[count],
                                uint64_t origin) const {
    if constexpr (count > 1 && are_adjacent) {
      Op::sink_type::store_adjacent(op.sink, at, totals, origin);
    } else {
      GP_UNROLL
      for (int k = 0; k < count; ++k) {
        if (has(k)) op.sink.store(at + apart(k), totals[k], origin);
      }
    }
  }

  __device__ void store_outputs(const Op &op, uint64_t at,
                                const adjacent<typename Op::output, count> &outputs) const {
    const auto to = cursor_of(op.sink, at);
    if constexpr (count > 1 && are_adjacent) {
      outputs.store_to(to);
    } else {
      GP_UNROLL
      for (int k = 0; k < count; ++k) {
        if (has(k)) store_output(op.sink, to + apart(k), outputs.of[k]);
      }
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_COLUMNS_CUH_
