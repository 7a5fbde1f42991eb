// A lane's run of a line, in shared memory. Its items are visited in order, however they are read.
#ifndef PRIMITIVES_AXES_RUN_CUH_
#define PRIMITIVES_AXES_RUN_CUH_

#include "primitives/device/operator.cuh"

namespace gpuprims::internal {

// Its loops call visit(item, position) for each item, and mark(the first one's position) after each
// batch of them.
template <class T, bool is_short>
struct staged_run {
  T *first;
  int count;  // may be negative
  int step;
  bool has_packs;

  struct unmarked {
    __device__ void operator()(int) const {}
  };

  __device__ T operator[](int position) const { return first[position * step]; }

  // Narrow neighbours are read a word at a time, for fewer trips to banks that lanes share.
  __device__ bool has_words() const {
    return !is_short && sizeof(T) < 4 && sizeof(T) == alignof(T) && step == 1;
  }

  // From `begin` on, a whole Unit at a time. Returns where it stopped.
  template <class Unit, bool rewrites, class Visit, class Mark>
  __device__ int for_each_in(int begin, int end, Visit visit, Mark mark) const {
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
        mark(begin);
        if (rewrites) *next = bits_as<Unit>(items);
      }
    }
    return begin;
  }

  // For a run of neighbours, whose items `visit` may change if `rewrites`.
  template <bool rewrites, class Visit, class Mark = unmarked>
  __device__ void for_each_neighbour(Visit visit, Mark mark = {}) const {
    if (has_packs) {
      for_each_in<uint4, rewrites>(0, count, visit, mark);
    } else if constexpr (sizeof(T) < 4) {
      const int head = -reinterpret_cast<uintptr_t>(first) % 4 / sizeof(T);
      int done = for_each_in<T, rewrites>(0, smaller(head, count), visit, mark);
      done = for_each_in<uint32_t, rewrites>(done, count, visit, mark);
      for_each_in<T, rewrites>(done, count, visit, mark);
    }
  }

  // For any run. Reads run up to `most` ahead, since `visit` may write.
  template <int most, class Visit, class Mark = unmarked>
  __device__ void for_each_item(Visit visit, Mark mark = {}) const {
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
      mark(i);
    }
    if (is_short) assume(count > 0);
    GP_NO_UNROLL
    for (; i < count; ++i, next += step) {
      visit(T(*next), i);
      mark(i);
    }
  }

  // By whichever of those is quickest, for a `visit` that only reads.
  template <int most = 8, class Visit, class Mark = unmarked>
  __device__ void for_each(Visit visit, Mark mark = {}) const {
    if (has_packs || has_words()) {
      for_each_neighbour<false>(visit, mark);
    } else {
      for_each_item<most>(visit, mark);
    }
  }

  // where(position) is an item's place.
  template <class Op, class Where>
  __device__ typename Op::value fold(const Op &op, Where where) const {
    if constexpr (Op::source_type::folds_runs && is_short) {
      return op.source.fold_run(*this, where);
    } else if constexpr (Op::source_type::folds_runs) {
      return Op::source_type::with_constants(
          op, [&](const Op &known) { return known.source.fold_run(*this, where); });
    } else {
      run_total<Op> total = {op};
      for_each([&](const T &item, int i) { total.add(item, i, where); },
               [&](int i) { total.mark(i); });
      return total.of(*this, where);
    }
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_AXES_RUN_CUH_
