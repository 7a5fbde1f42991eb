// A part's spans, and their slices. Positions here count from the part's first.
//
// A slice *leads* if its segment goes on after it, and so has its full length. The part's positions
// are divided into *cells* of that length. No two leading slices begin in one cell, so a cell's
// number serves to find a slice, and to keep the slice's total. Lengths, offsets and cells are all
// clamped before use, so the worst outcome of malformed offsets is wrong values.
#ifndef PRIMITIVES_FAMILIES_ROWS_SPANS_CUH_
#define PRIMITIVES_FAMILIES_ROWS_SPANS_CUH_

#include "primitives/families/rows/cut.cuh"

namespace gpuprims::internal {

struct row_slice {
  int span;
  int begin, count;
  bool follows_slice;  // The slice is not its span's first.
};

// A warp takes as long as its longest slice, so teams take slices of one kind after another. A
// segment's last slice is *following* if the segment has an earlier one. It is otherwise *lone*,
// and then long, short or empty. A leading slice is the *opening* one of its span, or a later one.
enum slice_kind { kLong, kShort, kEmpty, kFollowing, kOpening, kLater, kSliceKinds };

struct spans_of_part {
  span_cut from, to;
  int starts[GP_ROWS_MOST_SPANS + 1];  // One more entry ends the last span.
  int of_kind[kSliceKinds];            // counts the slices
  int backward_spans;                  // counts the spans that end before they start
  // Two kinds share each list, and fill it from its two ends. Last slices are listed by their
  // spans.
  uint16_t last_slices[2 * GP_ROWS_MOST_SPANS];
  struct {
    uint16_t cell, span;
  } leading_slices[GP_ROWS_MOST_CELLS];
};

class part_spans {
  const gp_rows_args &args_;
  spans_of_part &shared_ = block_shared<spans_of_part>();

  __device__ int slice_rows() const { return 1 << args_.slice_bits; }

  // Returns the slice of `span` that has the position.
  __device__ int slice_begin(int span, int position) const {
    return position - (larger(position - start_of(span), 0) & (slice_rows() - 1));
  }

  __device__ int last_position_in(int cell) const { return ((cell + 1) << args_.slice_bits) - 1; }

  // The last slice of an empty segment has no rows.
  __device__ row_slice last_slice(int span) const {
    const int start = start_of(span);
    const int rows = larger(start_of(span + 1) - start, 0);
    const int skipped = larger(rows - 1, 0) & -slice_rows();
    return {span, start + skipped, rows - skipped, skipped > 0};
  }

  static __device__ int place_of(int kind, int number) {
    const int room = kind < kOpening ? GP_ROWS_MOST_SPANS : GP_ROWS_MOST_CELLS;
    return kind / 2 % 2 * room + (kind % 2 ? room - 1 - number : number);
  }

  // Returns the number of a lane's slice among those of its kind, which may be kSliceKinds for no
  // slice. A whole warp calls, and its slices stay in order. The atomic orders nothing but itself.
  __device__ int enlist(int kind) const {
    const unsigned alike = __match_any_sync(kAllLanes, kind);
    const unsigned first_lane = __ffs(alike) - 1;
    int first = 0;
    if (lane_index() == first_lane && kind < kSliceKinds)
      first = atomicAdd(&shared_.of_kind[kind], __popc(alike));
    return shuffle_from(first, first_lane) + __popc(alike & ((1U << lane_index()) - 1));
  }

  __device__ void list_last_slices() const {
    GP_NO_UNROLL
    for (int first = warp_index() * kWarpSize; first < ending(); first += GP_ROWS_THREADS) {
      const int span = first + static_cast<int>(lane_index());
      int kind = kSliceKinds;
      if (span < ending()) {
        const int rows = start_of(span + 1) - start_of(span);
        if (rows < 0) atomicAdd(&shared_.backward_spans, 1);  // pairs with list()'s last barrier
        kind = rows > slice_rows() || continues(span) ? kFollowing
               : rows > GP_ROWS_SHORT_SLICE           ? kLong
               : rows > 0                             ? kShort
                                                      : kEmpty;
      }
      const int number = enlist(kind);
      if (kind < kSliceKinds) shared_.last_slices[place_of(kind, number)] = span;
    }
  }

  __device__ int span_at(int position) const {
    int span = 0;
    for (int high = count - 1; span < high;) {
      const int middle = (span + high + 1) / 2;
      if (start_of(middle) <= position) {
        span = middle;
      } else {
        high = middle - 1;
      }
    }
    return span;
  }

  // The last warps go first, as the first ones have the last slices to list.
  __device__ void list_leading_slices() const {
    GP_NO_UNROLL
    for (int first = GP_ROWS_THREADS - (warp_index() + 1) * kWarpSize; first < cells();
         first += GP_ROWS_THREADS) {
      const int cell = first + static_cast<int>(lane_index());
      const int span = span_at(last_position_in(cell));
      const int begin = slice_begin(span, last_position_in(cell));
      const bool leads =
          cell < cells() && (begin + slice_rows() < start_of(span + 1) || span == ending());
      const int kind = !leads ? kSliceKinds : begin == start_of(span) ? kOpening : kLater;
      const int number = enlist(kind);
      if (leads)
        shared_.leading_slices[place_of(kind, number)] = {static_cast<uint16_t>(cell),
                                                          static_cast<uint16_t>(span)};
    }
  }

 public:
  int positions, count;
  bool goes_on;  // The last span's segment goes on in a later part.

  // Every thread calls.
  __device__ part_spans(const gp_rows_args &args, uint32_t share) : args_(args) {
    if (warp_index() < 2) {
      const span_cut cut = find_span(args, uint64_t{share + warp_index()} * args.part_distance);
      if (lane_index() == 0) (warp_index() == 0 ? shared_.from : shared_.to) = cut;
    }
    __syncthreads();
    positions = static_cast<int>(to().position - from().position);
    goes_on = to().is_within_segment() && positions > 0;
    count = static_cast<int>(to().segment - from().segment) + goes_on;
  }

  __device__ const span_cut &from() const { return shared_.from; }
  __device__ const span_cut &to() const { return shared_.to; }
  __device__ int cells() const { return positions >> args_.slice_bits; }
  __device__ int ending() const { return count - goes_on; }  // spans that end their segment
  __device__ int start_of(int span) const { return shared_.starts[span]; }

  // Whether the span's segment began in an earlier part.
  __device__ bool continues(int span) const { return span == 0 && from().is_within_segment(); }

  // Finds the spans' starts, and lists the slices. Every thread calls.
  __device__ void list() const {
    GP_NO_UNROLL
    for (int span = static_cast<int>(threadIdx.x); span <= count; span += GP_ROWS_THREADS) {
      uint64_t start = span == 0 ? 0 : positions;
      if (span == ending() && goes_on) start = positions - args_.span_rows;
      if (span > 0 && span < ending())
        start = smaller(first_position_of(args_, from().segment + span) - from().position, start);
      shared_.starts[span] = static_cast<int>(start);
    }
    if (threadIdx.x < kSliceKinds) shared_.of_kind[threadIdx.x] = 0;
    if (threadIdx.x == 0) shared_.backward_spans = 0;
    __syncthreads();
    list_last_slices();
    list_leading_slices();
    __syncthreads();
  }

  __device__ int count_of(slice_kind kind) const { return shared_.of_kind[kind]; }

  // Only malformed offsets make spans overlap. Two threads would then join the same totals.
  __device__ bool has_slices_to_join() const {
    return count_of(kLater) > 0 && shared_.backward_spans == 0;
  }

  __device__ int count_leading() const { return count_of(kOpening) + count_of(kLater); }

  // The opening slices have the lowest numbers.
  __device__ row_slice leading_slice(int number) const {
    const int of_later = number - count_of(kOpening);
    const auto listed = shared_.leading_slices[of_later < 0 ? number : place_of(kLater, of_later)];
    const int begin = slice_begin(listed.span, last_position_in(listed.cell));
    return {listed.span, begin, slice_rows(), of_later >= 0};
  }

  // The empty slices have the highest numbers.
  __device__ row_slice lone_slice(int number) const {
    const int of_short = number - count_of(kLong);
    const int of_empty = of_short - count_of(kShort);
    return last_slice(shared_.last_slices[of_short < 0   ? place_of(kLong, number)
                                          : of_empty < 0 ? place_of(kShort, of_short)
                                                         : place_of(kEmpty, of_empty)]);
  }

  __device__ row_slice following_slice(int number) const {
    return last_slice(shared_.last_slices[place_of(kFollowing, number)]);
  }

  // Counts the other leading slices of an opening slice's span.
  __device__ int leading_slices_after(const row_slice &slice) const {
    const int rows = start_of(slice.span + 1) - slice.begin - (slice.span < ending());
    return (rows >> args_.slice_bits) - 1;
  }

  __device__ int cell_of(const row_slice &slice) const { return slice.begin >> args_.slice_bits; }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_SPANS_CUH_
