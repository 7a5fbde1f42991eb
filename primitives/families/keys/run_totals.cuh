// Two ways for a reduction by key to find the total of the items that a run has in a tile.
//
// Each worker calls fold(), which gives the total of the worker's items after its last end. The
// worker then calls follow() with the total of the open run's items in earlier workers. After a
// __syncthreads(), any thread may ask for of_run(begin, end).
#ifndef PRIMITIVES_FAMILIES_KEYS_RUN_TOTALS_CUH_
#define PRIMITIVES_FAMILIES_KEYS_RUN_TOTALS_CUH_

#include "primitives/families/keys/ends.cuh"

namespace gpuprims::internal {

template <class Op, class Where>
struct keyed_items {
  const Op &op;
  const flagged_tile &tile;
  staged<typename Op::item> items;
  Where where;
  uint64_t ends;
  typename Op::value *of_workers;  // is shared memory for one value for each worker
};

template <class T, class Item>
constexpr bool fits_in = sizeof(T) <= sizeof(Item) && alignof(T) <= alignof(Item);

// A run's total replaces the run's last item, as an output if only an output fits there.
template <class Op, class Where, class T = typename Op::value>
struct kept_totals {
  keyed_items<Op, Where> in;

  __device__ void keep(int item, const T &total) const {
    if constexpr (fits_in<T, typename Op::item>) {
      *reinterpret_cast<T *>(&in.items[item]) = total;
    } else {
      *reinterpret_cast<typename Op::output *>(&in.items[item]) = in.op.sink.finish(total);
    }
  }

  __device__ T kept(int item) const {
    if constexpr (fits_in<T, typename Op::item>) {
      return *reinterpret_cast<T *>(&in.items[item]);
    } else {
      return in.op.sink.resume(*reinterpret_cast<typename Op::output *>(&in.items[item]));
    }
  }

  __device__ T fold() const {
    T total = in.op.identity();
    uint64_t ends = in.ends;
    in.items.for_each(in.tile.begin, in.tile.end, [&](const typename Op::item &one, int i) {
      total = Op::source_type::fold_item(in.op, total, one, in.where(i));
      if (ends & 1) {
        keep(i, total);
        total = in.op.identity();
      }
      ends >>= 1;
    });
    return total;
  }

  __device__ void follow(const T &before) const {
    if (!in.ends) return;
    const int first = in.tile.begin + __ffsll(static_cast<int64_t>(in.ends)) - 1;
    keep(first, in.op.combine(before, kept(first)));
  }

  __device__ T of_run(int, int end) const { return kept(end - 1); }
};

// Where a total would not fit in an item's place, the items that a run has in its last worker are
// folded when the total is asked for.
template <class Op, class Where, class T = typename Op::value>
struct late_totals {
  keyed_items<Op, Where> in;
  small_divisor share{static_cast<uint32_t>(in.tile.share)};

  __device__ T fold() const {
    return fold_items(in.op, in.items, after_last_end(in.tile, in.ends), in.tile.end, in.where);
  }

  __device__ void follow(const T &before) const {
    if (warp_index() > 0) in.of_workers[worker_index()] = before;
  }

  __device__ T of_run(int begin, int end) const {
    const auto worker = static_cast<int>(share.quotient(end - 1));
    const int workers_first = worker * in.tile.share;
    // A warp's runs differ in length, so a loop for the last few items would take most of the time.
    // What a batch reads past the tile's items is still shared memory: the keys follow them.
    constexpr int batch = 4;
    T total = in.op.identity();
    GP_NO_UNROLL
    for (int first = larger(begin, workers_first); first < end; first += batch) {
      typename Op::item some[batch];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) some[i] = in.items[first + i];
      GP_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (i == 0 || first + i < end)
          total = Op::source_type::fold_item(in.op, total, some[i], in.where(first + i));
      }
    }
    return begin < workers_first ? in.op.combine(in.of_workers[worker], total) : total;
  }
};

template <class Op, class Item = typename Op::item>
constexpr bool keeps_totals = fits_in<typename Op::value, Item> ||
                              (Op::sink_type::is_lossless && fits_in<typename Op::output, Item>);

template <class Op, class Where>
using run_totals = either<keeps_totals<Op>, kept_totals<Op, Where>, late_totals<Op, Where>>;

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_KEYS_RUN_TOTALS_CUH_
