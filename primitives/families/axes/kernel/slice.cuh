// A thread's slice of a line, in shared memory. The slice's items are visited in order, however
// they are read.
#ifndef PRIMITIVES_FAMILIES_AXES_KERNEL_SLICE_CUH_
#define PRIMITIVES_FAMILIES_AXES_KERNEL_SLICE_CUH_

#include "primitives/device/operator.cuh"
#include "primitives/families/axes/kernel/staged_items.cuh"

namespace gpuprims::internal {

// A slice's loops call visit(a batch of items, the number of the batch's first). This function
// makes such a visitor of visit_item(item, number).
template <class Visit>
__device__ auto item_by_item(Visit visit_item) {
  return [=](auto &items, int first) {
    GP_UNROLL
    for (auto &item : items) visit_item(item, first++);
  };
}

// Items is staged_items or staged_pairs.
template <class Items, class T = typename Items::number>
struct staged_slice {
  Items items;
  int count;  // may be negative
  bool has_packs;

  __device__ auto operator[](int item_number) const { return items[item_number]; }

  // Narrow neighbours are read a word at a time, for fewer trips to banks that lanes share.
  __device__ bool has_words() const {
    if constexpr (Items::are_pairs) {
      return false;
    } else {
      return sizeof(T) < 4 && sizeof(T) == alignof(T) && items.step == 1;
    }
  }

  // Visits the items from `begin` on, a whole Unit at a time. Returns the number of the first item
  // that is left.
  template <class Unit, bool rewrites, class Visit>
  __device__ int for_each_in(int begin, int end, Visit visit) const {
    if constexpr (sizeof(Unit) % sizeof(T) == 0) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a Unit may be one item
      constexpr int batch = sizeof(Unit) / sizeof(T);
      struct unit_items {
        T item[batch];
      };
      auto *next = reinterpret_cast<Unit *>(items.first + begin);
      GP_NO_UNROLL
      for (; begin + batch <= end; begin += batch, ++next) {
        auto unit = bits_as<unit_items>(Unit(*next));
        visit(unit.item, begin);
        if (rewrites) *next = bits_as<Unit>(unit);
      }
    }
    return begin;
  }

  template <class Visit>
  __device__ void for_each_pack_of_pairs(Visit visit) const {
    if (count <= 0) return;
    pack_cursor<T> firsts(items.firsts), seconds(items.seconds);
    GP_NO_UNROLL
    for (int i = 0; i < count; i += pack<T>::count)
      visit(zipped(firsts.read(), seconds.read()).item, i);
  }

  // Visits a slice of neighbours, whose items `visit` may change if `rewrites`.
  template <bool rewrites, class Visit>
  __device__ void for_each_neighbour(Visit visit) const {
    if constexpr (Items::are_pairs) {
      for_each_pack_of_pairs(visit);
    } else if (has_packs) {
      for_each_in<uint4, rewrites>(0, count, visit);
    } else if constexpr (sizeof(T) < 4) {
      const int head = -reinterpret_cast<uintptr_t>(items.first) % 4 / sizeof(T);
      int done = for_each_in<T, rewrites>(0, smaller(head, count), visit);
      done = for_each_in<uint32_t, rewrites>(done, count, visit);
      for_each_in<T, rewrites>(done, count, visit);
    }
  }

  // Visits any slice, in batches of up to `most` items and `most_bytes`.
  template <int most, int most_bytes = 32, class Visit>
  __device__ void for_each_batch(Visit visit) const {
    using item = decltype(items[0]);
    constexpr int batch = sizeof(T) > 8                      ? 1
                          : sizeof(item) * most > most_bytes ? most_bytes / sizeof(item)
                                                             : most;
    Items next = items;
    int i = 0;
    GP_NO_UNROLL
    for (; batch > 1 && i + batch <= count; i += batch, next.skip(batch)) {
      item read[batch];
      GP_UNROLL
      for (int k = 0; k < batch; ++k) read[k] = next[k];
      visit(read, i);
    }
    GP_NO_UNROLL
    for (; i < count; ++i, next.skip(1)) {
      item read[] = {next[0]};
      visit(read, i);
    }
  }

  // where(number) is an item's place. Whole warps call.
  template <class Op, class Where>
  __device__ typename Op::value fold(const Op &op, Where where) const {
    return fold_quickly(op, [&](const Op &known) {
      folder_of<Op> folder;
      folder.begin(known, *this, where);
      const auto add = [&](const auto &batch, int number) {
        folder.add(known, batch, number, where);
      };
      if (known.source.is_seldom_run()) {
        for_each_batch<1>(add);
      } else if (has_packs || has_words()) {
        for_each_neighbour<false>(add);
      } else {
        constexpr int most =
            sizeof(folder) <= 16 || sizeof(T) < 4 ? 8 : 4;  // as far as registers allow
        for_each_batch<most, 4 * most>(add);
      }
      return folder.total(known, *this, where);
    });
  }
};

}  // namespace gpuprims::internal

#endif  // PRIMITIVES_FAMILIES_AXES_KERNEL_SLICE_CUH_
