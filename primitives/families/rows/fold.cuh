// Folds a slice of rows, in each of a thread's columns.
#ifndef PRIMITIVES_FAMILIES_ROWS_FOLD_CUH_
#define PRIMITIVES_FAMILIES_ROWS_FOLD_CUH_

#include "primitives/families/rows/columns.cuh"

namespace gpuprims::internal {

// The operator's folder, for items that are not staged. It is shown only their count and the first.
template <class Op,
          bool keeps_index = !is_same<typename Op::value, typename tile_local_op<Op>::value>>
struct column_folder {
  using item = typename Op::item;

  struct first_item {
    item first;
    int count;

    __device__ item operator[](int) const { return first; }
  };

  folder_of<Op> folder;
  item first = bits_as<item>(0);

  __device__ void begin(const Op &op) {
    folder.begin(op, first_item{first, 0},
                 [](int) { return paired_place<item>{{}, bits_as<item>(0)}; });
  }

  template <class Place>
  __device__ void add(const Op &op, const item &one, int, bool is_first, const Place &at) {
    const auto where = [&](int) { return at; };
    if (is_first) folder.begin(op, first_item{first = one, 1}, where);
    const item batch[] = {one};
    folder.add(op, batch, 0, where);
  }

  __device__ typename Op::value total(const Op &op, int count, uint64_t) const {
    return folder.total(op, first_item{first, count}, [](int) { return place{}; });
  }
};

// The folder of an operator that keeps an index would read its items again.
template <class Op>
struct column_folder<Op, true> {
  typename tile_local_op<Op>::value so_far;

  __device__ void begin(const Op &op) { so_far = tile_local_op<Op>{op}.identity(); }

  __device__ void add(const Op &op, const typename Op::item &one, int number, bool, place at) {
    so_far = tile_local_op<Op>{op}.fold_item(so_far, one, number, [&](int) { return at; });
  }

  __device__ typename Op::value total(const Op &op, int, uint64_t position) const {
    return tile_local_op<Op>{op}.widen(so_far, [&](int i) { return place{0, position + i}; });
  }
};

template <bool is_last_use, class Op, class Columns>
__device__ typename Columns::totals fold_rows(const Op &op, const Columns &own,
                                              const slice_rows &slice) {
  column_folder<Op> folders[Columns::count];
  GP_UNROLL
  for (auto &folder : folders) folder.begin(op);
  const int present = own.template for_each_row<is_last_use>(
      op, slice, [&](const auto &items, int number, bool is_first, auto place_of) {
        GP_UNROLL
        for (int k = 0; k < own.count; ++k)
          folders[k].add(op, items.of[k], number, is_first, place_of(k));
      });
  typename Columns::totals totals;
  GP_UNROLL
  for (int k = 0; k < own.count; ++k) {
    totals.of[k] = folders[k].total(op, present, slice.position);
    // A sum of only absent rows is +0, as that of no rows is.
    if constexpr (Op::empty_is_zero) {
      if (present < slice.count) totals.of[k] = op.combine(totals.of[k], {});
    }
  }
  return totals;
}

// A column keeps its hasty total unless its own items spoil it, or its bits would depend on others.
template <bool is_last_use, class Op, class Columns>
__device__ typename Columns::totals fold_slice(const Op &op, const Columns &own,
                                               const slice_rows &slice) {
  using source = typename Op::source_type;
  const auto fold = [&](const Op &known) { return fold_rows<is_last_use>(known, own, slice); };
  if constexpr (source::needs_haste) {
    auto totals = fold(source::hastened(op));
    bool is_any_spoiled = false;
    GP_UNROLL
    for (const auto &total : totals.of) is_any_spoiled |= Op::is_spoiled(total);
    if (usually(!is_any_spoiled)) return totals;
    const auto again = fold(op);
    GP_UNROLL
    for (int k = 0; k < own.count; ++k)
      totals.of[k] = chosen(Op::is_spoiled(totals.of[k]), again.of[k], totals.of[k]);
    return totals;
  } else if constexpr (Columns::count > 1) {
    return source::with_constants(op, fold);
  } else {
    return fold(op);
  }
}

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_ROWS_FOLD_CUH_
