// What a part asks for as soon as it knows its positions.
#ifndef PRIMITIVES_FAMILIES_ROWS_EARLY_LOADS_CUH_
#define PRIMITIVES_FAMILIES_ROWS_EARLY_LOADS_CUH_

#include "primitives/device/copy.cuh"
#include "primitives/families/rows/columns.cuh"
#include "primitives/families/rows/spans.cuh"

namespace gpuprims::internal {

// Copies the number of each position's row to shared memory, or -1 for an absent row. Every thread
// calls.
__device__ inline void gather_rows(const gp_rows_args &args, const part_spans &spans, int *rows) {
  constexpr int batch = 4;
  const uint64_t first = spans.from().position;
  GP_NO_UNROLL
  for (int done = static_cast<int>(threadIdx.x); done < spans.positions;
       done += batch * GP_ROWS_THREADS) {
    uint64_t given[batch];  // As unsigned, a negative number is past the limit too.
    GP_UNROLL
    for (int k = 0; k < batch; ++k) {
      const uint64_t at = first + smaller(done + k * GP_ROWS_THREADS, spans.positions - 1);
      given[k] = args.order_bytes == 8 ? static_cast<const uint64_t *>(args.order)[at]
                                       : static_cast<const uint32_t *>(args.order)[at];
    }
    GP_UNROLL
    for (int k = 0; k < batch; ++k) {
      const int position = done + k * GP_ROWS_THREADS;
      if (position < spans.positions)
        rows[position] = given[k] < args.order_limit ? static_cast<int>(given[k]) : -1;
    }
  }
}

// The rows of a scan's part then come from DRAM together, and not a batch at a time. Every thread
// calls.
template <class Source>
__device__ void prefetch_rows(const gp_rows_args &args, const Source &source,
                              const part_spans &spans, const strip &columns) {
  if constexpr (Source::is_array) {
    if (spans.positions > static_cast<int>(args.most_prefetched_rows)) return;
    const uint64_t first = args.is_reverse ? args.n - spans.to().position : spans.from().position;
    const int bytes = columns.count * int{sizeof(typename Source::item)};
    const int step = static_cast<int>(args.rows_per_prefetch);
    const auto prefetch = [&](const void *row) {
      GP_NO_UNROLL
      for (int byte = 0; byte < bytes; byte += GP_CACHE_LINE_BYTES)
        prefetch_cache_line(static_cast<const char *>(row) + byte);
    };
    GP_NO_UNROLL
    for (int i = static_cast<int>(threadIdx.x) * step; i < spans.positions;
         i += GP_ROWS_THREADS * step) {
      prefetch(source.array() + (first + i) * args.pitch + columns.first);
      if constexpr (Source::is_paired) {
        if (!args.shares_second)
          prefetch(source.other().array() + (first + i) * args.second_pitch + columns.first);
      }
    }
  }
}

// Each part prefetches as many offsets as it has, so that the searches of later parts find all of
// theirs in the L2. One thread calls.
__device__ inline void prefetch_offsets(const gp_rows_args &args, const part_spans &spans) {
  if (!args.offsets) return;
  prefetch_range(args.offsets, args.segments + 1, args.offset_bytes,
                 spans.from().segment + args.segments_ahead, spans.count + kWarpSize,
                 args.is_reverse);
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_EARLY_LOADS_CUH_
