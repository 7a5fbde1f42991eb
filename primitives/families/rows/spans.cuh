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

struct spans_of_part {
  static constexpr uint16_t kNoSpan = 0xffff;

  span_cut from, to;
  int starts[GP_ROWS_MOST_SPANS + 1];  // One more entry ends the last span.
  uint16_t span_of_cell[2 * GP_ROWS_THREADS];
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

  // Finds the spans' starts and the leading slices. Every thread calls.
  __device__ void list() const {
    GP_NO_UNROLL
    for (int span = static_cast<int>(threadIdx.x); span <= count; span += GP_ROWS_THREADS) {
      uint64_t start = span == 0 ? 0 : positions;
      if (span > 0 && span < count)
        start = smaller(first_position_of(args_, from().segment + span) - from().position, start);
      shared_.starts[span] = static_cast<int>(start);
    }
    __syncthreads();
    GP_NO_UNROLL
    for (int cell = static_cast<int>(threadIdx.x); cell < cells(); cell += GP_ROWS_THREADS) {
      const int position = last_position_in(cell);
      int span = 0;
      for (int high = count - 1; span < high;) {
        const int middle = (span + high + 1) / 2;
        if (start_of(middle) <= position) {
          span = middle;
        } else {
          high = middle - 1;
        }
      }
      const bool leads =
          slice_begin(span, position) + slice_rows() < start_of(span + 1) || span == ending();
      shared_.span_of_cell[cell] = leads ? span : spans_of_part::kNoSpan;
    }
    __syncthreads();
  }

  __device__ bool has_leading_slice(int cell) const {
    return shared_.span_of_cell[cell] != spans_of_part::kNoSpan;
  }

  // Whether the cell has a later slice of the previous cell's span.
  __device__ bool extends_previous(int cell) const {
    return shared_.span_of_cell[cell] == shared_.span_of_cell[cell - 1];
  }

  __device__ row_slice leading_slice(int cell) const {
    const int span = shared_.span_of_cell[cell];
    const int begin = slice_begin(span, last_position_in(cell));
    return {span, begin, slice_rows(), begin - start_of(span) >= slice_rows()};
  }

  // The last slice of an empty segment has no rows.
  __device__ row_slice last_slice(int span) const {
    const int start = start_of(span);
    const int rows = larger(start_of(span + 1) - start, 0);
    const int skipped = larger(rows - 1, 0) & -slice_rows();
    return {span, start + skipped, rows - skipped, skipped > 0};
  }

  __device__ int cell_before(const row_slice &slice) const {
    return (slice.begin >> args_.slice_bits) - 1;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_SPANS_CUH_
