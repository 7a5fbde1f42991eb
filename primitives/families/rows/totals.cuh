// What precedes each slice in its segment: the earlier slices of its span, and the earlier spans.
#ifndef PRIMITIVES_FAMILIES_ROWS_TOTALS_CUH_
#define PRIMITIVES_FAMILIES_ROWS_TOTALS_CUH_

#include "primitives/device/slot.cuh"
#include "primitives/families/rows/columns.cuh"
#include "primitives/families/rows/spans.cuh"

namespace gpuprims::internal {

// In shared memory, a row of totals for each level of the lookback, and then one for each cell.
template <class Op, bool scans, class T = typename Op::value>
class strip_totals {
  static constexpr unsigned kRadix = 1U << GP_ROWS_DIGIT_BITS, kTop = GP_ROWS_LEVELS - 1;
  // A thread polls this many slots at once, as far as its registers allow.
  static constexpr int kPolls = sizeof(T) <= 4                    ? 8
                                : sizeof(T) <= 8                  ? 4
                                : sizeof(T) <= 16 && !is_bulky<T> ? 2
                                                                  : 1;

  const gp_rows_args &args_;
  const Op &op_;
  const part_spans &spans_;
  const strip &strip_;

  __device__ T *of_level(int level) const {
    return reinterpret_cast<T *>(dynamic_shared()) + level * args_.strip_columns;
  }

  // Spans that post are whole and do not overlap, so their positions give each its own slots.
  __device__ uint64_t slot_row_of(uint64_t position) const { return position / args_.span_rows; }

  __device__ slot<T> slot_in(uint64_t row) const {
    tagged<T> *of_row = slots_in<tagged<T>>(args_.grid.scratch) + row * args_.width;
    return {of_row->word + strip_.first + threadIdx.x, static_cast<uint64_t>(args_.width)};
  }

  // Adds up `count` slots one after another. They lie 2^bits rows apart, from row `first`.
  __device__ T collect(uint64_t first, unsigned bits, int count, uint32_t tag) const {
    const bool has_column = static_cast<int>(threadIdx.x) < strip_.count;
    T total = op_.identity();
    GP_NO_UNROLL
    for (int done = 0; done < count; done += kPolls) {
      const auto slot_of = [&](int k) { return slot_in(first + ((done + k) << bits)); };
      const int left = has_column ? smaller(count - done, kPolls) : 0;
      T values[kPolls];
      wait_for_each(
          op_, [&](int k) { return slot_of(k).read(); }, [&](int k) { return k < left; }, tag,
          values);
      GP_UNROLL
      for (const T &value : values) total = op_.combine(total, value);
      const int spent = !scans && readers_clear(args_.grid) ? left : 0;
      GP_NO_UNROLL
      for (int k = 0; k < spent; ++k) slot_of(k).clear();
    }
    return total;
  }

 public:
  __device__ strip_totals(const gp_rows_args &args, const Op &op, const part_spans &spans,
                          const strip &columns)
      : args_(args), op_(op), spans_(spans), strip_(columns) {}

  __device__ T *of_cell(int cell) const { return of_level(GP_ROWS_LEVELS + cell); }

  // Turns the total of each leading slice into that of its span so far. Every thread calls.
  __device__ void join_slices() const {
    constexpr int batch = Op::is_slow || sizeof(T) > 8 ? 1 : 4;  // Reads run ahead of the writes.
    const int pitch = static_cast<int>(args_.strip_columns);
    GP_NO_UNROLL
    for (int task = static_cast<int>(threadIdx.x); task < spans_.count_of(kOpening) * strip_.count;
         task += GP_ROWS_THREADS) {
      const row_slice slice = spans_.leading_slice(task / strip_.count);
      T *column = of_cell(spans_.cell_of(slice)) + task % strip_.count;
      T total = *column;
      GP_NO_UNROLL
      for (int left = spans_.leading_slices_after(slice); left > 0;
           left -= batch, column += batch * pitch) {
        T later[batch];
        GP_UNROLL
        for (int i = 0; i < batch; ++i) later[i] = column[smaller(i + 1, left) * pitch];
        GP_UNROLL
        for (int i = 0; i < batch; ++i) {
          total = op_.combine(total, later[i]);
          if (i < left) column[(i + 1) * pitch] = total;
        }
      }
    }
  }

  // Posts the total of a span that goes on, and finds what precedes one that continues. A thread
  // takes one column, and whole warps call.
  //
  // Write a span's number in its segment in base 16. The span ends a group at each level up to its
  // first digit that is not 15, and it posts the total of the largest such group. What precedes a
  // span is then, at each level, the groups before that level's digit. A post waits only for posts
  // of lower levels, or for the one before it at the top, and those are by earlier tickets.
  __device__ void join_spans(uint32_t tag) const {
    const bool has_column = static_cast<int>(threadIdx.x) < strip_.count;
    const span_cut &from = spans_.from();
    bool posts = spans_.goes_on;
    T total = posts && has_column ? of_cell(spans_.cells() - 1)[threadIdx.x] : op_.identity();
    const auto post = [&] {
      if (has_column) slot_in(slot_row_of(spans_.to().position) - 1).post(total, tag);
      posts = false;
    };
    const uint64_t number =
        from.is_within_segment() ? slot_row_of(from.position - from.segment_start) : 0;
    const uint64_t own_row = slot_row_of(from.position);
    // A last span that is not the first begins its segment.
    const uint64_t of_poster = spans_.count == 1 ? number : 0;
    const bool ends_segment = spans_.ending() > 0;
    GP_NO_UNROLL
    for (unsigned level = 0;; ++level) {
      const unsigned bits = level * GP_ROWS_DIGIT_BITS;
      const bool ends_group =
          level == kTop || (level < kTop && (of_poster >> bits) % kRadix == kRadix - 1);
      if (posts && !ends_group) post();
      if (level > kTop || number == 0 || !(scans || posts || ends_segment)) return;
      const uint64_t groups = number >> bits;
      const int count = static_cast<int>(level == kTop ? groups > 0 : groups % kRadix);
      const uint64_t first = own_row - number + ((groups - count + 1) << bits) - 1;
      const T earlier = collect(first, bits, count, tag);
      if (has_column) of_level(level)[threadIdx.x] = earlier;
      total = op_.combine(earlier, total);
    }
  }

  // What precedes a slice comes in levels, from the innermost on. Returns a level's row of totals,
  // or nullptr if the slice has none there.
  __device__ const T *before(const row_slice &slice, int level) const {
    if (level == 0) return slice.follows_slice ? of_cell(spans_.cell_of(slice) - 1) : nullptr;
    return spans_.continues(slice.span) ? of_level(level - 1) : nullptr;
  }

  // Puts all that precedes a slice in its segment before the totals of a thread's columns.
  template <class Columns>
  __device__ void prepend(const row_slice &slice, const Columns &own,
                          T (&totals)[Columns::count]) const {
    const int end = spans_.continues(slice.span) ? 1 + GP_ROWS_LEVELS : 1;
    GP_NO_UNROLL
    for (int level = slice.follows_slice ? 0 : 1; level < end; ++level) {
      const T *earlier = level == 0 ? of_cell(spans_.cell_of(slice) - 1) : of_level(level - 1);
      const auto of_own = own.read_totals(earlier);
      GP_UNROLL
      for (int k = 0; k < own.count; ++k) totals[k] = op_.combine(of_own.of[k], totals[k]);
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_TOTALS_CUH_
