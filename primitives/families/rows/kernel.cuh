// Reductions and scans of segments of rows; args.h defines the terms. A part folds its leading
// slices, joins their totals, and then finishes each segment's last slice, or scans every slice.
// Nothing is staged, so a scan reads a leading slice twice, the second time from a cache.
#ifndef PRIMITIVES_FAMILIES_ROWS_KERNEL_CUH_
#define PRIMITIVES_FAMILIES_ROWS_KERNEL_CUH_

#include "primitives/device/kernel_set.cuh"
#include "primitives/device/scanner.cuh"
#include "primitives/families/rows/early_loads.cuh"
#include "primitives/families/rows/fold.cuh"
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

  __device__ void finish(const row_slice &slice, const seed<T> &common, T (&results)[count]) const {
    totals.prepend(slice, own, results);
    const uint64_t at = (spans.from().segment + slice.span) * args.out_pitch + own.first();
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
    const uint64_t origin = slice.span == 0 ? spans.from().segment_start
                                            : spans.from().position + spans.start_of(slice.span);
    own.store_results(op, at, results, origin);
  }

  // Every thread calls, once the leading slices are folded.
  __device__ void join(uint32_t tag) const {
    if (spans.count_leading() > 0) __syncthreads();
    if (spans.has_slices_to_join()) {
      totals.join_slices();
      __syncthreads();
    }
    if (spans.goes_on || spans.continues(0)) {
      if (static_cast<int>(warp_index() * kWarpSize) < part_columns.count) totals.join_spans(tag);
      __syncthreads();  // for the scheme too
    }
  }

  template <class Visit>
  __device__ void for_each_task(int tasks, Visit visit) const {
    GP_NO_UNROLL
    for (int task = own.exist() ? own.team : tasks; task < tasks;
         task += static_cast<int>(args.teams))
      visit(task);
  }

  // Both passes share one copy of the code that folds.
  __device__ void reduce(const seed<T> &common, uint32_t tag) const {
    GP_NO_UNROLL
    for (int pass = 0;; ++pass) {
      const int leading = pass == 0 ? spans.count_leading() : 0;
      const int following = spans.count_of(kFollowing);
      for_each_task(pass == 0 ? leading + spans.ending() - following : following, [&](int task) {
        const row_slice slice = task < leading ? spans.leading_slice(task)
                                : pass == 0    ? spans.lone_slice(task - leading)
                                               : spans.following_slice(task);
        auto folded = fold_slice<true>(op, own, rows_of(slice));
        if (task < leading) return own.write_totals(totals.of_cell(spans.cell_of(slice)), folded);
        finish(slice, common, folded.of);
      });
      if (pass > 0) return;
      join(tag);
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
      for (int k = 0; k < count; ++k)
        before[k] = as_prefix(op.combine(starts[k].first_operand, earlier[k]));
    }
    const bool follows_nothing = !slice.follows_slice && !spans.continues(slice.span);
    scanner<Op, levels> scanners[count];
    GP_UNROLL
    for (int k = 0; k < count; ++k)
      scanners[k] = scanner_after(op, before[k], follows_nothing, starts[k]);

    const uint64_t position = rows_of(slice).position;
    uint64_t at =
        (args.is_reverse ? args.n - 1 - position : position) * args.out_pitch + own.first();
    const int step = args.is_reverse ? -args.out_pitch : args.out_pitch;
    own.template for_each_row<true>(
        op, rows_of(slice), [&](const auto &items, int, bool, auto place_of) {
          adjacent<typename Op::output, count> outputs;
          GP_UNROLL
          for (int k = 0; k < count; ++k)
            outputs.of[k] = scanners[k].next(op, items.of[k], place_of(k), args.exclusive);
          own.store_outputs(op, at, outputs);
          at += step;
        });
  }

  __device__ void scan_slices(const seed<T> &common, uint32_t tag) const {
    for_each_task(spans.count_leading(), [&](int task) {
      const row_slice slice = spans.leading_slice(task);
      own.write_totals(totals.of_cell(spans.cell_of(slice)),
                       fold_slice<false>(op, own, rows_of(slice)));
    });
    join(tag);
    const int leading = spans.count_leading();
    const int joined = leading + spans.count_of(kFollowing);
    for_each_task(leading + spans.ending() - spans.count_of(kEmpty), [&](int task) {
      scan(task < leading  ? spans.leading_slice(task)
           : task < joined ? spans.following_slice(task - leading)
                           : spans.lone_slice(task - joined),
           common);
    });
  }

  __device__ void run(uint32_t tag) const {
    if constexpr (scans) {
      prefetch_rows(args, op.source, spans, part_columns);
    } else if (args.order) {
      gather_rows(args, spans, gathered());
    }
    if (threadIdx.x == kWarpSize && part_columns.first == 0) prefetch_offsets(args, spans);
    const seed<T> &common = start_fetching_seed(op);
    spans.list();
    if constexpr (scans) {
      scan_slices(common, tag);
    } else {
      reduce(common, tag);
    }
  }
};

// A scan of several columns of wide values would spill with four blocks on an SM.
template <class Op, bool scans, gp_variant variant, class T = typename Op::value>
constexpr int kRowsBlocksPerSm = GP_BLOCKS_FOR_VALUE(
    (scans && sizeof(T) * own_columns<Op, scans, variant>::count > 24 ? 3 : 4), sizeof(T));

template <class Scheme, class Op, bool scans, gp_variant variant>
__global__ void __launch_bounds__(GP_ROWS_THREADS, kRowsBlocksPerSm<Op, scans, variant>)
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
  static constexpr uint32_t variants(gp_sizes sizes, bool) {
    return gp_rows_variants(sizes, scans);
  }

  template <class Scheme, class Op, gp_variant variant>
  static constexpr auto kernel_for() {
    return rows_kernel<Scheme, Op, scans, variant>;
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_KERNEL_CUH_
