// A thread's columns: reading their items in a slice, and writing their outputs.
#ifndef PRIMITIVES_FAMILIES_ROWS_COLUMNS_CUH_
#define PRIMITIVES_FAMILIES_ROWS_COLUMNS_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/rows/args.h"

namespace gpuprims::internal {

// A strip has a part's columns.
struct strip {
  int first, count;
};

// These are the rows at a slice's positions.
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
  // Counts the rows that a thread has in flight, as far as its registers allow.
  static constexpr int rows_in_batch(bool shares_second) {
    const int words = are_adjacent || sizeof(item) >= 4 ? (sizeof(items) + 3) / 4 : count;
    const int of_row = kIsPaired && !shares_second ? 2 * words : words;
    // More copies of a slow operator's only column would add nothing but code.
    const bool is_slow = count == 1 && (Op::is_slow || sizeof(typename Op::value) > 8);
    return of_row <= 2 && !is_slow ? 8 : of_row <= 4 || (scans && kIsPaired && of_row <= 8) ? 4 : 2;
  }
  template <bool shares_second>
  static constexpr int kRowsInBatch = rows_in_batch(shares_second);

  const gp_rows_args &args_;
  const strip &strip_;
  int first_;  // in the strip

  // A row's items as they arrive. Taking a vector apart would wait for it.
  using loaded = either<(count > 1 && are_adjacent), typename items::packed, items>;

  // Loads the row that lies `rows` times `pitch` items from `offset`.
  template <class Loaded, bool is_last_use, class Source>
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
      return items::template load<is_last_use>(at);
    }
  }

  template <bool is_last_use, bool shares_second, class Visit>
  __device__ int visit_rows(const Op &op, const slice_rows &slice, Visit visit) const {
    constexpr int batch = kRowsInBatch<shares_second>;
    using second = either<shares_second, item, loaded>;
    const bool is_reverse = scans && args_.is_reverse;
    const bool gathers = !scans && args_.order;
    const uint64_t first_row = is_reverse ? args_.n - 1 - slice.position : slice.position;
    const int step = is_reverse ? -args_.pitch : args_.pitch;
    const int second_step = is_reverse ? -args_.second_pitch : args_.second_pitch;
    const uint64_t offset = (gathers ? 0 : first_row * args_.pitch) + first();
    const uint64_t second_offset =
        first_row * args_.second_pitch + (args_.shares_second ? 0 : first());
    int done = 0;
    if (gathers) {
      while (done < slice.count && slice.gathered[done] < 0) ++done;
    }
    int visited = 0;
    GP_NO_UNROLL
    for (; done < slice.count; done += batch) {
      int rows[batch];
      loaded read[batch];
      second seconds[batch];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        rows[i] = done + i;
        read[i] = bits_as<loaded>(0);
        seconds[i] = bits_as<second>(0);
      }
      // A row is present if it has its bit here.
      uint32_t present = opaque((1U << smaller(slice.count - done, batch)) - 1);
      if (gathers) {
        GP_UNROLL
        for (int i = 0; i < batch; ++i) {
          rows[i] = present >> i & 1 ? slice.gathered[done + i] : -1;
          if (rows[i] < 0) present &= ~(1U << i);
        }
        GP_UNROLL
        for (int i = 0; i < batch; ++i) {
          if (rows[i] >= 0) read[i] = load<loaded, false>(op.source, offset, rows[i], step);
        }
      } else {
        GP_UNROLL
        for (int i = 0; i < batch; ++i) {
          if (present >> i & 1)
            read[i] = load<loaded, is_last_use>(op.source, offset, rows[i], step);
        }
      }
      if constexpr (kIsPaired) {
        constexpr bool is_spent = is_last_use && !shares_second;
        const auto &other = op.source.other();
        GP_UNROLL
        for (int i = 0; i < batch; ++i) {
          if (present >> i & 1)
            seconds[i] = load<second, is_spent>(other, second_offset, done + i, second_step);
        }
      }
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (!(present >> i & 1)) continue;
        visit(bits_as<items>(read[i]), done + i, i == 0 && visited == 0, [&](int k) {
          const place at = {offset + int64_t{rows[i]} * step + apart(k), slice.position + done + i};
          if constexpr (kIsPaired) {
            return paired_place<item>{at, bits_as<items>(seconds[i]).of[shares_second ? 0 : k]};
          } else {
            return at;
          }
        });
      }
      visited += __popc(present);
    }
    return visited;
  }

 public:
  int team;

  __device__ own_columns(const gp_rows_args &args, const strip &columns)
      : args_(args), strip_(columns), team(static_cast<int>(threadIdx.x / args.team_threads)) {
    first_ = static_cast<int>(threadIdx.x - team * args.team_threads) * (are_adjacent ? count : 1);
  }

  __device__ bool exist() const {
    return team < static_cast<int>(args_.teams) && first_ < strip_.count;
  }
  __device__ int first() const { return strip_.first + first_; }

  // A column that the strip lacks repeats the first, so that only its stores need a condition.
  __device__ bool has(int k) const {
    return are_adjacent || k == 0 ||
           first_ + k * static_cast<int>(args_.team_threads) < strip_.count;
  }
  __device__ int apart(int k) const {
    return are_adjacent ? k : has(k) ? k * static_cast<int>(args_.team_threads) : 0;
  }
  __device__ int in_strip(int k) const { return first_ + apart(k); }

  using totals = adjacent<typename Op::value, count>;

  // The row has a total for each column of the strip, in shared memory.
  __device__ totals read_totals(const typename Op::value *row) const {
    if constexpr (count > 1 && are_adjacent) {
      return bits_as<totals>(totals::load(row + first_));
    } else {
      totals read;
      GP_UNROLL
      for (int k = 0; k < count; ++k) read.of[k] = row[in_strip(k)];
      return read;
    }
  }

  __device__ void write_totals(typename Op::value *row, const totals &written) const {
    if constexpr (count > 1 && are_adjacent) {
      written.store_to(row + first_);
    } else {
      GP_UNROLL
      for (int k = 0; k < count; ++k) {
        if (has(k)) row[in_strip(k)] = written.of[k];
      }
    }
  }

  // Calls visit(items, number, is_first, place_of) for each row of a slice that is not absent,
  // where place_of(k) is the place of the item in column k. Returns the number of visits.
  template <bool is_last_use, class Visit>
  __device__ int for_each_row(const Op &op, const slice_rows &slice, Visit visit) const {
    if constexpr (kIsPaired && count > 1) {
      if (args_.shares_second) return visit_rows<is_last_use, true>(op, slice, visit);
    }
    return visit_rows<is_last_use, false>(op, slice, visit);
  }

  // Writes a reduction's results, whose items began at position `origin`.
  __device__ void store_results(const Op &op, uint64_t at,
                                const typename Op::value (&totals)[count], uint64_t origin) const {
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
      outputs.template store_to<true>(to);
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
