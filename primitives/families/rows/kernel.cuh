// Reductions and scans of segments of rows; args.h defines the terms. A part folds its leading
// slices, joins their totals, and then finishes each segment's last slice, or scans every slice.
// Nothing is staged, so a scan reads a leading slice twice, the second time from a cache.
#ifndef PRIMITIVES_FAMILIES_ROWS_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_ROWS_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/families/rows/totals.cuh"

namespace gpuprims::internal {

template <class Op, bool scans, gp_variant variant, class T = typename Op::value>
struct rows_part {
  using columns = own_columns<Op, scans, variant>;
  static constexpr int count = columns::count;

  const gp_rows_args &args;
  const Op &op;
  const part_spans &spans;
  const strip &part_columns;
  const columns own = {args, part_columns};
  const strip_totals<Op, scans> totals = {args, op, spans, part_columns};

  __device__ int *gathered() const {
    return reinterpret_cast<int *>(dynamic_shared() + args.gathered_offset);
  }

  __device__ slice_rows rows_of(const row_slice &slice) const {
    return {spans.from().position + slice.begin, slice.count, gathered() + slice.begin};
  }

  __device__ void fold_with(const Op &known, const row_slice &slice, T (&folded)[count]) const {
    const tile_local_op<Op> local = {known};
    const uint64_t position = rows_of(slice).position;
    typename tile_local_op<Op>::value so_far[count];
    GP_UNROLL
    for (auto &total : so_far) total = local.identity();
    const bool has_absent_rows =
        own.for_each_row(known, rows_of(slice), [&](const auto &items, int i, auto place_of) {
          GP_UNROLL
          for (int k = 0; k < count; ++k)
            so_far[k] = local.fold_item(so_far[k], items.of[k], i, [&](int) { return place_of(k); });
        });
    GP_UNROLL
    for (int k = 0; k < count; ++k) {
      folded[k] = local.widen(so_far[k], [&](int i) { return place{0, position + i}; });
      // A sum of only absent rows is +0, as that of no rows is.
      if (Op::empty_is_zero && has_absent_rows) folded[k] = op.combine(folded[k], T{});
    }
  }

  // Only a column whose own items spoil it is folded again, or its bits would depend on others.
  __device__ void fold(const row_slice &slice, T (&folded)[count]) const {
    using source = typename Op::source_type;
    if constexpr (source::needs_haste) {
      fold_with(source::hastened(op), slice, folded);
      bool is_any_spoiled = false;
      GP_UNROLL
      for (const T &total : folded) is_any_spoiled |= Op::is_spoiled(total);
      if (usually(!is_any_spoiled)) return;
      T again[count];
      fold_with(op, slice, again);
      GP_UNROLL
      for (int k = 0; k < count; ++k) folded[k] = chosen(Op::is_spoiled(folded[k]), again[k], folded[k]);
    } else {
      fold_with(op, slice, folded);
    }
  }

  __device__ void fold_leading_slices() const {
    GP_NO_UNROLL
    for (int cell = own.team; cell < spans.cells(); cell += static_cast<int>(args.teams)) {
      if (!spans.has_leading_slice(cell)) continue;
      T folded[count];
      fold(spans.leading_slice(cell), folded);
      GP_UNROLL
      for (int k = 0; k < count; ++k) {
        if (own.has(k)) totals.of_cell(cell)[own.in_strip(k)] = folded[k];
      }
    }
  }

  __device__ void reduce_last_slices(const seed<T> &common) const {
    GP_NO_UNROLL
    for (int span = own.team; span < spans.ending(); span += static_cast<int>(args.teams)) {
      const row_slice slice = spans.last_slice(span);
      T results[count];
      fold(slice, results);
      totals.prepend(slice, own, results);
      const uint64_t at = (spans.from().segment + span) * args.out_pitch + own.first();
      if constexpr (Op::sink_type::carries) {
        T first[count];
        GP_UNROLL
        for (T &one : first) one = slice.count > 0 ? common.first_operand : common.when_empty;
        if (args.has_init_each) {
          GP_UNROLL
          for (int k = 0; k < count; ++k) first[k] = op.own_init(at + own.apart(k));
        }
        GP_UNROLL
        for (int k = 0; k < count; ++k) results[k] = op.combine(first[k], results[k]);
      }
      const uint64_t origin = span == 0 ? spans.from().segment_start
                                        : spans.from().position + spans.start_of(span);
      own.store_results(op, at, results, origin);
    }
  }

  __device__ void scan(const row_slice &slice, const seed<T> &common) const {
    seed<T> starts[count];
    GP_UNROLL
    for (seed<T> &start : starts) start = common;
    if (args.has_init_each) {
      const uint64_t in_order = spans.from().segment + slice.span;
      const uint64_t segment = args.is_reverse ? args.segments - 1 - in_order : in_order;
      GP_UNROLL
      for (int k = 0; k < count; ++k) {
        const T init = op.own_init(segment * args.width + own.first() + own.apart(k));
        starts[k] = {init, init};
      }
    }

    constexpr int levels = Op::nests ? GP_ROWS_LEVELS + 2 : 1;
    prefix<T, levels> before[count];
    if constexpr (Op::nests) {
      GP_UNROLL
      for (int level = 0; level < levels - 1; ++level) {
        const T *earlier = totals.before(slice, level);
        GP_UNROLL
        for (int k = 0; k < count; ++k)
          before[k].addend[level] = earlier ? earlier[own.in_strip(k)] : op.identity();
      }
      GP_UNROLL
      for (int k = 0; k < count; ++k) before[k].addend[levels - 1] = starts[k].first_operand;
    } else {
      T earlier[count];
      GP_UNROLL
      for (T &total : earlier) total = op.identity();
      totals.prepend(slice, own, earlier);
      GP_UNROLL
      for (int k = 0; k < count; ++k) before[k] = as_prefix(op.combine(starts[k].first_operand, earlier[k]));
    }
    const bool follows_nothing = !slice.follows_slice && !spans.continues(slice.span);
    scanner<Op, levels> scanners[count];
    GP_UNROLL
    for (int k = 0; k < count; ++k) scanners[k] = scanner_after(op, before[k], follows_nothing, starts[k]);

    const uint64_t position = rows_of(slice).position;
    uint64_t at = (args.is_reverse ? args.n - 1 - position : position) * args.out_pitch + own.first();
    const int step = args.is_reverse ? -args.out_pitch : args.out_pitch;
    own.for_each_row(op, rows_of(slice), [&](const auto &items, int, auto place_of) {
      adjacent<typename Op::output, count> outputs;
      GP_UNROLL
      for (int k = 0; k < count; ++k)
        outputs.of[k] = scanners[k].next(op, items.of[k], place_of(k), args.exclusive);
      own.store_outputs(op, at, outputs);
      at += step;
    });
  }

  __device__ void scan_slices(const seed<T> &common) const {
    const int cells = spans.cells();
    GP_NO_UNROLL
    for (int task = own.team; task < cells + spans.ending(); task += static_cast<int>(args.teams)) {
      if (task < cells && !spans.has_leading_slice(task)) continue;
      const row_slice slice = task < cells ? spans.leading_slice(task) : spans.last_slice(task - cells);
      if (slice.count > 0) scan(slice, common);
    }
  }

  template <class Source>
  __device__ void prefetch_row(const Source &source, uint64_t row, int pitch) const {
    if constexpr (Source::is_array) {
      const auto *from = reinterpret_cast<const char *>(source.array() + row * pitch + part_columns.first);
      GP_NO_UNROLL
      for (int byte = 0; byte < part_columns.count * int{sizeof(*source.array())}; byte += GP_CACHE_LINE_BYTES)
        prefetch_cache_line(from + byte);
    }
  }

  template <class Source>
  __device__ void prefetch(const Source &source, int pitch) const {
    const uint64_t first = scans && args.is_reverse ? args.n - spans.to().position : spans.from().position;
    GP_NO_UNROLL
    for (int i = threadIdx.x * args.rows_per_prefetch; i < spans.positions; i += GP_ROWS_THREADS * args.rows_per_prefetch)
      prefetch_row(source, first + i, pitch);
  }

  __device__ void gather() const {
    constexpr int batch = 4;
    const uint64_t first = spans.from().position;
    GP_NO_UNROLL
    for (int done = threadIdx.x; done < spans.positions; done += batch * GP_ROWS_THREADS) {
      uint64_t rows[batch];
      GP_UNROLL
      for (int k = 0; k < batch; ++k) {
        const uint64_t at = first + smaller(done + k * GP_ROWS_THREADS, spans.positions - 1);
        rows[k] = args.order_bytes == 8 ? static_cast<const uint64_t *>(args.order)[at]
                                        : static_cast<const uint32_t *>(args.order)[at];
      }
      GP_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int i = done + k * GP_ROWS_THREADS;
        if (i >= spans.positions) break;
        gathered()[i] = rows[k] < args.order_limit ? static_cast<int>(rows[k]) : -1;
        if (args.prefetches && rows[k] < args.order_limit) prefetch_row(op.source, rows[k], args.pitch);
      }
    }
  }

  __device__ void run(uint32_t tag) const {
    if (!scans && args.order) {
      gather();
    } else if (args.prefetches) {
      prefetch(op.source, args.pitch);
    }
    if constexpr (Op::source_type::is_paired) {
      if (args.prefetches && !args.shares_second) prefetch(op.source.other(), args.second_pitch);
    }
    const seed<T> &common = start_fetching_seed(op);
    spans.list();
    if (own.exist()) fold_leading_slices();
    __syncthreads();
    totals.join_slices();
    __syncthreads();
    if (spans.goes_on || spans.continues(0)) {
      if (static_cast<int>(warp_index() * kWarpSize) < part_columns.count) totals.join_spans(tag);
      __syncthreads();  // for the scheme too
    }
    if (!own.exist()) return;
    if constexpr (scans) {
      scan_slices(common);
    } else {
      reduce_last_slices(common);
    }
  }
};

#ifndef GP_ROWS_BLOCKS
#define GP_ROWS_BLOCKS 4
#endif

template <class Scheme, class Op, bool scans, gp_variant variant>
__global__ void __launch_bounds__(GP_ROWS_THREADS, GP_BLOCKS_FOR_VALUE(GP_ROWS_BLOCKS, sizeof(typename Op::value)))
    rows_kernel(const gp_rows_args args, const Op op) {
  follow_previous_kernel();
  for_each_tile<Scheme>(
      known_to_draw(args.grid), [] {},
      [&](ticket own, unsigned round) {
        if (round > 0) __syncthreads();  // Every thread is done with the previous part's spans.
        const uint32_t share = own.tile / args.strips;
        const int first = static_cast<int>((own.tile - share * args.strips) * args.strip_columns);
        const strip columns = {first, smaller<int>(args.width - first, args.strip_columns)};
        const part_spans spans(args, share);
        if (spans.count > 0) rows_part<Op, scans, variant>{args, op, spans, columns}.run(own.tag);
      });
}

template <bool scans>
struct rows_kernels : kernel_set {
  static constexpr uint32_t variants(gp_sizes sizes, bool) { return gp_rows_variants(sizes, scans); }

  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    return rows_kernel<Scheme, Op, scans, variant>;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_KERNEL_CUH_
