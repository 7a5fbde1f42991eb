// A thread's slice of a line, in shared memory. The slice's items are visited in order, however
// they are read.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_SLICE_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_SLICE_CUH_

#include "primitives/device/operator.cuh"

namespace gpuprims::internal {

// A slice's loops call visit(item, number) for each item, and after each batch of items
// after_batch(the number of the batch's first).
template <class T, bool is_short>
struct staged_slice {
  T *first;
  int count;  // may be negative
  int step;
  bool has_packs;

  struct do_nothing {
    __device__ void operator()(int) const {}
  };

  __device__ T operator[](int item_number) const { return first[item_number * step]; }

  // Narrow neighbours are read a word at a time, for fewer trips to banks that lanes share.
  __device__ bool has_words() const {
    return !is_short && sizeof(T) < 4 && sizeof(T) == alignof(T) && step == 1;
  }

  // Visits the items from `begin` on, a whole Unit at a time. Returns the number of the first item
  // that is left.
  template <class Unit, bool rewrites, class Visit, class AfterBatch>
  __device__ int for_each_in(int begin, int end, Visit visit, AfterBatch after_batch) const {
    if constexpr (sizeof(Unit) % sizeof(T) == 0) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a Unit may be one item
      constexpr int batch = sizeof(Unit) / sizeof(T);
      struct unit_items {
        T item[batch];
      };
      auto *next = reinterpret_cast<Unit *>(first + begin);
      GP_NO_UNROLL
      for (; begin + batch <= end; begin += batch, ++next) {
        auto items = bits_as<unit_items>(Unit(*next));
        GP_UNROLL
        for (int k = 0; k < batch; ++k) visit(items.item[k], begin + k);
        after_batch(begin);
        if (rewrites) *next = bits_as<Unit>(items);
      }
    }
    return begin;
  }

  // Visits a slice of neighbours, whose items `visit` may change if `rewrites`.
  template <bool rewrites, class Visit, class AfterBatch = do_nothing>
  __device__ void for_each_neighbour(Visit visit, AfterBatch after_batch = {}) const {
    if (has_packs) {
      for_each_in<uint4, rewrites>(0, count, visit, after_batch);
    } else if constexpr (sizeof(T) < 4) {
      const int head = -reinterpret_cast<uintptr_t>(first) % 4 / sizeof(T);
      int done = for_each_in<T, rewrites>(0, smaller(head, count), visit, after_batch);
      done = for_each_in<uint32_t, rewrites>(done, count, visit, after_batch);
      for_each_in<T, rewrites>(done, count, visit, after_batch);
    }
  }

  // Visits any slice. Reads run up to `most` items ahead, since `visit` may write.
  template <int most, class Visit, class AfterBatch = do_nothing>
  __device__ void for_each_item(Visit visit, AfterBatch after_batch = {}) const {
    constexpr int batch = sizeof(T) <= 4 ? most : sizeof(T) <= 8 ? 4 : 1;
    const T *next = first;
    int i = 0;
    GP_NO_UNROLL
    for (; !is_short && batch > 1 && i + batch <= count; i += batch, next += batch * step) {
      T items[batch];
      GP_UNROLL
      for (int k = 0; k < batch; ++k) items[k] = next[k * step];
      GP_UNROLL
      for (int k = 0; k < batch; ++k) visit(items[k], i + k);
      after_batch(i);
    }
    if (is_short) assume(count > 0);
    GP_NO_UNROLL
    for (; i < count; ++i, next += step) {
      visit(T(*next), i);
      after_batch(i);
    }
  }

  // Visits the slice in whichever way is quickest, for a `visit` that only reads.
  template <int most = 8, class Visit, class AfterBatch = do_nothing>
  __device__ void for_each(Visit visit, AfterBatch after_batch = {}) const {
    if (has_packs || has_words()) {
      for_each_neighbour<false>(visit, after_batch);
    } else {
      for_each_item<most>(visit, after_batch);
    }
  }

  // where(number) is an item's place.
  template <class Op, class Where>
  __device__ typename Op::value fold(const Op &op, Where where) const {
    if constexpr (Op::source_type::folds_slices && is_short) {
      return op.source.fold_slice(*this, where);
    } else if constexpr (Op::source_type::folds_slices) {
      return Op::source_type::with_constants(
          op, [&](const Op &known) { return known.source.fold_slice(*this, where); });
    } else {
      auto total = op.identity();
      for_each([&](const T &item, int i) {
        total = Op::source_type::fold_item(op, total, item, where(i));
      });
      return total;
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_SLICE_CUH_
